package dev.muster.runtime.head;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DvmFileNamesTest {
    @Test
    void onlyTheIdOrTheNullDeviceLetsJobsUseOnePattern() {
        assertThat(Stream.of("/dev/null", "/a/{id}", "/a/{{{id}}", "/a/{{id}", "/a/{rank}")
                        .filter(name -> DvmFileNames.maySeveralJobsUse(Bytes.utf8(name))))
                .containsExactly("/dev/null", "/a/{id}", "/a/{{{id}}");
    }

    @Test
    void theClientsDescriptorsAreRefused() {
        DvmFileNames.requireNoDescriptor(Bytes.utf8("/dev/shm/stdout"));
        for (String name : new String[] {"/dev/stderr", "/dev/fd/63", "/proc/self/fd/1"}) {
            assertThatThrownBy(() -> DvmFileNames.requireNoDescriptor(Bytes.utf8(name)))
                    .hasMessageContaining("cannot write to " + name);
        }
    }
}
