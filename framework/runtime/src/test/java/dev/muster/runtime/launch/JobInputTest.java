package dev.muster.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class JobInputTest {
    private final Deque<Consumer<Bytes>> reads = new ArrayDeque<>();
    private final Deque<Consumer<String>> failures = new ArrayDeque<>();
    private final List<String> got = new ArrayList<>();
    private final JobInput input = new JobInput(
            (taker, failed) -> {
                reads.add(taker);
                failures.add(failed);
            },
            true,
            8);

    private void read(long offset) {
        input.read(offset, data -> got.add(data.toString()), reason -> got.add("! " + reason.getMessage()));
    }

    private void readNew(long offset, String typed) {
        read(offset);
        reads.remove().accept(Bytes.utf8(typed));
    }

    @Test
    void aPipeIsGivenAgainFromItsStartAndEndsWhereItDid() {
        readNew(0, "abc");
        readNew(3, "de");
        readNew(5, "");
        input.requireWhole();
        read(0);
        read(5);
        assertThat(got).containsExactly("abc", "de", "", "abcde", "");
        assertThat(reads).isEmpty();
    }

    @Test
    void aReadThatWasUnderWayAtARestartLosesNothing() {
        read(0);
        readNew(0, "late");
        assertThat(got).containsExactly("late", "late");
        assertThat(reads).isEmpty();
    }

    @Test
    void pastTheLimitTheFirstReaderGoesOnAndARestartIsRefused() {
        readNew(0, "12345678");
        input.requireWhole();
        readNew(8, "9");
        read(0);
        assertThat(got.subList(0, 2)).containsExactly("12345678", "9");
        assertThat(got.getLast()).startsWith("! ").contains("more than 8 bytes");
        assertThatThrownBy(input::requireWhole).hasMessageContaining("iof_base_input_limit");
    }

    @Test
    void aFailedReadIsNeverTakenForTheEnd() {
        read(0);
        failures.remove().accept("Is a directory");
        read(0);
        assertThat(got)
                .hasSize(2)
                .allMatch(answer -> answer.startsWith("! cannot read standard input: Is a directory"));
    }

    @Test
    void aPipeThatMustBeKeptIsNotInherited() {
        assertThat(input.lendToRank()).isFalse();
        JobInput unkept = new JobInput((_, _) -> {}, false, 8);
        assertThat(unkept.lendToRank()).isTrue();
        assertThatThrownBy(unkept::requireWhole).hasMessageContaining("was not kept");
    }
}
