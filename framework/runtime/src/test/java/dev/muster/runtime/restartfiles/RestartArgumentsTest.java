package dev.muster.runtime.restartfiles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartArgumentsTest {
    private static List<Bytes> words(String... words) {
        return Stream.of(words).map(Bytes::utf8).toList();
    }

    @Test
    void fieldsAreFilledOnceAndStayOneWord() {
        List<Bytes> given = words("{args}", "-r={file}", "{dir}/s.{rank}", "{{dir} ${home}");
        RestartArguments.check(given, true);
        assertThat(RestartArguments.fill(words("run", "{dir}"), given, 3, Path.of("/a $1"), "{rank}"))
                .isEqualTo(words("run", "{dir}", "-r=/a $1/{rank}", "/a $1/s.3", "{dir} ${home}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{file}", "{folder}", "{}", "x{args}"})
    void aFieldThatCannotBeFilledIsRefused(String word) {
        assertThatThrownBy(() -> RestartArguments.check(words(word), false)).hasMessageContaining("--restart-args");
    }
}
