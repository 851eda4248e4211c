package dev.muster.itests.bench;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One command to run, and how to know that it did its work.
 *
 * @param command as typed to bash
 * @param reader the command that its output is piped into, or empty
 * @param check takes what was printed in the end, without the white space around it
 * @param preparation what the same shell does before the clock starts
 * @param reportedMs reads the time that counts from what was printed, if that is not the time of the whole command
 * @param loop how many times in a row the command runs, if the time that counts is the mean of those
 */
record Trial(
        String command,
        String reader,
        Predicate<String> check,
        String preparation,
        Optional<ToDoubleFunction<String>> reportedMs,
        OptionalInt loop) {
    Trial(
            String command,
            String reader,
            Predicate<String> check,
            String preparation,
            Optional<ToDoubleFunction<String>> reportedMs) {
        this(command, reader, check, preparation, reportedMs, OptionalInt.empty());
    }

    Trial(String command, String reader, Predicate<String> check) {
        this(command, reader, check, "", Optional.empty());
    }

    static Trial printing(String command, String expected) {
        return new Trial(command, "", expected::equals);
    }

    /** For a silent command of a few milliseconds, whose time would show the start of any program that measured it. */
    static Trial looped(String command, int times) {
        return new Trial(command, "", String::isEmpty, "", Optional.empty(), OptionalInt.of(times));
    }

    /** Each of the ranks prints its own number, which proves that they all ran. */
    static Trial rollCall(String command, int ranks) {
        return new Trial(command, "", out -> areAllRanks(out.lines(), ranks));
    }

    static boolean areAllRanks(Stream<String> numbers, int ranks) {
        List<String> expected =
                IntStream.range(0, ranks).mapToObj(Integer::toString).sorted().toList();
        return numbers.sorted().toList().equals(expected);
    }

    static String quote(Object word) {
        return "'" + word.toString().replace("'", "'\\''") + "'";
    }
}
