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
    private final InputBudget budget = new InputBudget();
    private final JobInput input = new JobInput(
            (taker, failed) -> {
                reads.add(taker);
                failures.add(failed);
            },
            true,
            8,
            budget);

    private JobInput.Reader open() {
        return input.open(data -> got.add(data.toString()), reason -> got.add("! " + reason.getMessage()));
    }

    private void readNew(JobInput.Reader reader, String... typed) {
        for (String piece : typed) {
            reader.next();
            reads.remove().accept(Bytes.utf8(piece));
        }
    }

    @Test
    void aPipeIsGivenAgainFromItsStartAndEndsWhereItDid() {
        readNew(open(), "abc", "de", "");
        JobInput.Reader restarted = open();
        restarted.next();
        restarted.next();
        assertThat(got).containsExactly("abc", "de", "", "abcde", "");
        assertThat(reads).isEmpty();
    }

    @Test
    void theJobsOfAHeadShareABudgetWhichAJobGivesBack() {
        assertThat(budget.add(InputBudget.SHARES * 8 - 4, 8)).isTrue();
        JobInput.Reader first = open();
        readNew(first, "1234");
        input.requireWhole();
        readNew(first, "5");
        assertThat(got).containsExactly("1234", "5");
        assertThatThrownBy(input::requireWhole).hasMessageContaining("together keep at most 64 bytes");
        assertThat(budget.add(4, 8)).isTrue();
        assertThat(budget.add(1, 8)).isFalse();
    }

    @Test
    void aReadThatWasUnderWayAtARestartLosesNothing() {
        JobInput.Reader first = open();
        first.next();
        first.close();
        readNew(open(), "late");
        assertThat(got).containsExactly("late");
        assertThat(reads).isEmpty();
    }

    @Test
    void pastTheLimitTheFirstReaderGoesOnAndARestartIsRefused() {
        JobInput.Reader first = open();
        readNew(first, "12345678");
        input.requireWhole();
        readNew(first, "9", "0");
        assertThat(got).containsExactly("12345678", "9", "0");
        assertThatThrownBy(this::open).hasMessageContainingAll("more than 8 bytes", "iof_base_input_limit");
    }

    @Test
    void pastTheLimitAFastReaderWaitsForOneThatWasRestarted() {
        JobInput.Reader fast = open();
        JobInput.Reader restarted = open();
        readNew(fast, "12345678", "9");
        fast.next();
        assertThat(reads).isEmpty();
        restarted.next();
        reads.remove().accept(Bytes.utf8("0"));
        restarted.next();
        assertThat(got).containsExactly("12345678", "9", "123456789", "0", "0");
    }

    @Test
    void aClosedReaderHoldsNobodyBack() {
        JobInput.Reader fast = open();
        JobInput.Reader slow = open();
        readNew(fast, "123456789");
        fast.next();
        assertThat(reads).isEmpty();
        slow.close();
        assertThat(reads).hasSize(1);
    }

    @Test
    void aFailedReadIsNeverTakenForTheEnd() {
        open().next();
        failures.remove().accept("Is a directory");
        open().next();
        assertThat(got)
                .hasSize(2)
                .allMatch(answer -> answer.startsWith("! cannot read standard input: Is a directory"));
    }

    @Test
    void aPipeThatMustBeKeptIsNotInherited() {
        assertThat(input.lendToRank()).isFalse();
        JobInput unkept = new JobInput((_, _) -> {}, false, 8, budget);
        assertThat(unkept.lendToRank()).isTrue();
        assertThatThrownBy(unkept::requireWhole).hasMessageContaining("was not kept");
    }
}
