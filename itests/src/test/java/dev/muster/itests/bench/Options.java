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

/** The command line of itests/benchmark. The installation is empty for this source tree's own. */
record Options(OptionalInt rounds, Optional<Path> home, Optional<Path> against, Set<Work> works) {
    private static final int MOST_ROUNDS = 1000;

    static String help() {
        return """
                usage: itests/benchmark [--rounds N] [--muster PATH] [--against PATH] [WORK...]

                Times Muster beside other launchers, in a test cluster of its own, and prints Markdown tables.
                It needs root, and what itests/tools/setup-peers installs. With no WORK it does them all.

                  --rounds N     timed rounds for every contender, after one warm-up round. Without it each work
                                 has its own number, and a peer that the target does not name stops after 3 s.
                  --muster PATH  time this installation, and not the source tree's
                  --against PATH time it in turns with this other installation of Muster, in place of the peers

                """
                + Stream.of(Work.values())
                        .map(work -> "  %-14s %s\n".formatted(work.word(), work.summary))
                        .collect(Collectors.joining())
                + "\nThe status is 1 if a run of Muster hung or was wrong. A missed target does not change it.";
    }

    static Options parse(String... arguments) {
        OptionalInt rounds = OptionalInt.empty();
        Optional<Path> home = Optional.empty();
        Optional<Path> against = Optional.empty();
        Set<Work> works = EnumSet.noneOf(Work.class);
        for (Iterator<String> words = List.of(arguments).iterator(); words.hasNext(); ) {
            String[] word = words.next().split("(?<=^--rounds|^--muster|^--against)=", 2);
            Supplier<String> value = () -> word.length > 1 ? word[1] : words.hasNext() ? words.next() : "";
            switch (word[0]) {
                case "--rounds" -> rounds = OptionalInt.of(rounds(value.get()));
                case "--muster" -> home = Optional.of(home(word[0], value.get()));
                case "--against" -> against = Optional.of(home(word[0], value.get()));
                default -> works.add(work(word[0]));
            }
        }
        return new Options(rounds, home, against, works.isEmpty() ? EnumSet.allOf(Work.class) : works);
    }

    private static int rounds(String text) {
        if (!text.matches("[1-9]\\d{0,3}") || Integer.parseInt(text) > MOST_ROUNDS) {
            throw new IllegalArgumentException(
                    "--rounds takes a number from 1 to " + MOST_ROUNDS + ", and not '" + text + "'");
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
        String all = Stream.of(Work.values()).map(Work::word).collect(Collectors.joining(", "));
        return Stream.of(Work.values())
                .filter(work -> work.word().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("there is no work '" + word + "'; the works are " + all));
    }
}
