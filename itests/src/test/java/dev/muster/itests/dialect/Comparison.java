package dev.muster.itests.dialect;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The program behind itests/compare. It runs on the test cluster's head. */
public final class Comparison {
    private final Set<Peer> peers = EnumSet.noneOf(Peer.class);
    private long seed = 1;
    private int first = 1;
    private Optional<Integer> last = Optional.empty();
    private Optional<Path> answers = Optional.empty();
    private boolean showsListed;

    private Comparison(List<String> arguments) {
        for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
            String word = words.next();
            switch (word) {
                case "--seed" -> seed = Long.parseLong(value(word, words, "\\d{1,18}", "a number"));
                case "--lines" -> lines(value(word, words, "[1-9]\\d{0,5}(-[1-9]\\d{0,5})?", "N or FIRST-LAST"));
                case "--answers" -> answers = Optional.of(Path.of(value(word, words, ".+", "a folder")));
                case "--listed" -> showsListed = true;
                default ->
                    peers.add(Stream.of(Peer.values())
                            .filter(peer -> peer.word().equals(word))
                            .findFirst()
                            .orElseThrow(() -> new IllegalArgumentException(
                                    "there is no option or launcher '" + word + "'; see --help")));
            }
        }
        if (peers.isEmpty()) {
            peers.addAll(List.of(Peer.values()));
        }
    }

    private static String value(String option, Iterator<String> words, String pattern, String what) {
        String value = words.hasNext() ? words.next() : "";
        if (!value.matches(pattern)) {
            throw new IllegalArgumentException(option + " takes " + what + ", and not '" + value + "'");
        }
        return value;
    }

    private void lines(String range) {
        int dash = range.indexOf('-');
        first = dash < 0 ? 1 : Integer.parseInt(range.substring(0, dash));
        last = Optional.of(Integer.parseInt(range.substring(dash + 1)));
        if (last.get() < first) {
            throw new IllegalArgumentException("--lines " + range + " holds no line; put the smaller number first");
        }
    }

    /** Takes a scratch folder, the folder of the peers, Muster's installation, and then the user's arguments. */
    public static void main(String[] arguments) {
        try {
            Comparison comparison = new Comparison(List.of(arguments).subList(3, arguments.length));
            LineRunner runner = new LineRunner(
                    List.of(), Path.of(arguments[0]), Path.of(arguments[1]), Path.of(arguments[2]), comparison.answers);
            System.exit(comparison.run(runner) ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.println("compare: " + e.getMessage());
            System.exit(2);
        }
    }

    private boolean run(LineRunner runner) {
        for (Peer peer : peers) {
            Path program = runner.peers().resolve(peer.program);
            if (!Files.isExecutable(program)) {
                throw new IllegalArgumentException("there is no " + program + ": run itests/tools/setup-peers");
            }
        }
        Map<Peer, List<Verdict>> verdicts = new EnumMap<>(Peer.class);
        for (Peer peer : peers) {
            verdicts.put(
                    peer,
                    IntStream.rangeClosed(first, last.orElse(peer == Peer.INTEL ? 500 : 250))
                            .parallel()
                            .mapToObj(number -> compare(runner, peer, number))
                            .toList());
        }
        System.out.print(summary(verdicts));
        verdicts.forEach((peer, all) -> {
            if (tooFewAgree(all)) {
                System.err.println("compare: under a third of the lines of " + peer.word()
                        + " agreed. Check that the launcher and ssh work in the test cluster.");
            }
        });
        return verdicts.values().stream().allMatch(Comparison::passes);
    }

    static boolean passes(List<Verdict> verdicts) {
        return !tooFewAgree(verdicts) && verdicts.stream().noneMatch(Verdict::disagreed);
    }

    /** Where nothing can start, both refuse every line and none disagrees. */
    private static boolean tooFewAgree(List<Verdict> verdicts) {
        return verdicts.size() >= 50
                && 3 * verdicts.stream().filter(Verdict::agreed).count() < verdicts.size();
    }

    private Verdict compare(LineRunner runner, Peer peer, int number) {
        Verdict verdict = runner.compare(peer, peer.draw(seed, number));
        Optional<Difference> listed = verdict.listedDifference();
        if (verdict.disagreed() || (showsListed && listed.isPresent())) {
            System.out.println("itests/compare --seed %d --lines %d-%d %s%s\n%s\n"
                    .formatted(
                            seed,
                            number,
                            number,
                            peer.word(),
                            listed.map(row -> " # listed: " + row.words()).orElse(""),
                            verdict));
        }
        return verdict;
    }

    static String summary(Map<Peer, List<Verdict>> verdicts) {
        List<Predicate<Verdict>> columns = List.of(
                _ -> true,
                Verdict::agreed,
                Verdict::bothRefused,
                verdict -> verdict.listedDifference().isPresent(),
                Verdict::disagreed);
        List<String> lines = new ArrayList<>(List.of(
                "| launcher | lines | agreed | both refused | listed differences | disagreed |",
                "| --- ".repeat(6) + "|"));
        List<String> listed = new ArrayList<>(List.of(""));
        verdicts.forEach((peer, all) -> {
            StringBuilder row = new StringBuilder("| " + peer.word() + " |");
            columns.forEach(
                    column -> row.append(" " + all.stream().filter(column).count() + " |"));
            lines.add(row.toString());
            all.stream()
                    .flatMap(verdict -> verdict.listedDifference().stream())
                    .collect(Collectors.groupingBy(Difference::words, TreeMap::new, Collectors.counting()))
                    .forEach((words, count) -> listed.add("%-6s %4d  %s".formatted(peer.word(), count, words)));
        });
        lines.addAll(listed);
        return String.join("\n", lines).strip() + "\n";
    }
}
