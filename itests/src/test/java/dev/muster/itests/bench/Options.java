package dev.muster.itests.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The command line of itests/benchmark.
 *
 * @param home empty for this source tree's own installation
 * @param brief the works that were asked for only by the word "targets"
 */
record Options(
        OptionalInt rounds,
        OptionalInt jobs,
        Optional<Path> home,
        Optional<Path> against,
        Set<Work> works,
        Set<Work> brief) {
    private static final int MOST_ROUNDS = 1000;
    private static final int MOST_JOBS = 10_000_000;
    private static final String TARGETS = "targets";

    static String help() {
        return """
                usage: itests/benchmark [--rounds N] [--jobs N] [--muster PATH] [--against PATH] [WORK...]

                Times Muster beside other launchers, in a test cluster of its own, and prints Markdown tables.
                It needs root, and what itests/tools/setup-peers installs. With no WORK it does all but soak.

                  --rounds N     timed rounds for every contender, after one warm-up round. Without it each work
                                 has its own number, and a peer that the target does not name stops after 3 s.
                  --jobs N       the jobs that warm a DVM, the tests of ctest, and the launches of soak
                  --muster PATH  time this installation, and not the source tree's
                  --against PATH time it in turns with this other installation of Muster, in place of the peers.
                                 The warm works, ctest and soak are skipped if it has no 'dvm exec'.

                """
                + Stream.of(Work.values())
                        .map(work -> "  %-14s %s\n".formatted(work.word(), work.summary))
                        .collect(Collectors.joining())
                + "  %-14s %s,\n%17s%s\n"
                        .formatted(
                                TARGETS,
                                words(Work.TARGETS.stream().sorted()),
                                "",
                                "with ctest and each cold work beside only the peer that its target names")
                + "\nThe status is 1 if a run of Muster hung or was wrong. A missed target does not change it.";
    }

    static Options parse(String... arguments) {
        OptionalInt rounds = OptionalInt.empty();
        OptionalInt jobs = OptionalInt.empty();
        Set<Work> brief = EnumSet.noneOf(Work.class);
        Optional<Path> home = Optional.empty();
        Optional<Path> against = Optional.empty();
        Set<Work> works = EnumSet.noneOf(Work.class);
        for (Iterator<String> words = List.of(arguments).iterator(); words.hasNext(); ) {
            String[] word = words.next().split("(?<=^--rounds|^--jobs|^--muster|^--against)=", 2);
            Supplier<String> value = () -> word.length > 1 ? word[1] : words.hasNext() ? words.next() : "";
            switch (word[0]) {
                case "--rounds" -> rounds = OptionalInt.of(number(word[0], value.get(), MOST_ROUNDS));
                case "--jobs" -> jobs = OptionalInt.of(number(word[0], value.get(), MOST_JOBS));
                case TARGETS -> brief.addAll(Work.TARGETS);
                case "--muster" -> home = Optional.of(home(word[0], value.get()));
                case "--against" -> against = Optional.of(home(word[0], value.get()));
                default -> works.add(work(word[0]));
            }
        }
        brief.removeAll(works);
        works.addAll(brief);
        if (works.isEmpty()) {
            works.addAll(EnumSet.complementOf(EnumSet.of(Work.SOAK)));
        }
        if (jobs.isPresent() && works.stream().noneMatch(Work::isWarm)) {
            throw new IllegalArgumentException(
                    "--jobs is only for " + words(Stream.of(Work.values()).filter(Work::isWarm)));
        }
        return new Options(rounds, jobs, home, against, works, brief);
    }

    private static String words(Stream<Work> works) {
        return works.map(Work::word).collect(Collectors.joining(", "));
    }

    private static int number(String option, String text, int most) {
        if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > most) {
            throw new IllegalArgumentException(
                    option + " takes a number from 1 to " + most + ", and not '" + text + "'");
        }
        return Integer.parseInt(text);
    }

    private static Path home(String option, String text) {
        Path home = Path.of(text.replaceFirst("(^|/)bin/muster$", "$1"))
                .toAbsolutePath()
                .normalize();
        if (text.isEmpty() || !Files.isExecutable(home.resolve("bin/muster"))) {
            throw new IllegalArgumentException(option + " takes a folder that has bin/muster, and not '" + text + "'");
        }
        return home;
    }

    private static Work work(String word) {
        if (word.startsWith("-")) {
            throw new IllegalArgumentException("there is no option '" + word + "'; see --help");
        }
        String all = words(Stream.of(Work.values())) + ", " + TARGETS;
        return Stream.of(Work.values())
                .filter(work -> work.word().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("there is no work '" + word + "'; the works are " + all));
    }
}
