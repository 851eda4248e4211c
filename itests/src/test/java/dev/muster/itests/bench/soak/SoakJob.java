package dev.muster.itests.bench.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One launch of the soak, and what must come of it. Texts and statuses follow from its number, so that another job's
 * cannot pass for them.
 *
 * @param lines of standard output, in any order
 * @param error a part of standard error, where Muster may write too
 */
record SoakJob(Kind kind, List<String> arguments, String input, int status, List<String> lines, String error) {
    private static final int KILLED = 137;
    private static final int PIPED_LINES = 20_000;

    enum Kind {
        PLAIN(80, "`-n 1 /bin/true`"),
        RANKS(5, "2 to 4 ranks that print their numbers"),
        OUTPUT(4, "output and error output"),
        INPUT(3, "input"),
        FAILING(3, "a failing status"),
        PIPED(2, "109 kB into a pipe that must close"),
        MISSING(1, "a missing program"),
        KILLED_RUNNING(1, "SIGKILL to the client while its rank runs"),
        KILLED_EARLY(1, "SIGKILL to the client in its first 10 ms");

        private static final List<Kind> HUNDRED = Stream.of(values())
                .flatMap(kind -> Stream.generate(() -> kind).limit(kind.percent))
                .toList();

        final int percent;
        final String title;

        Kind(int percent, String title) {
            this.percent = percent;
            this.title = title;
        }
    }

    static SoakJob numbered(int number, List<String> mpirun) {
        // A step that shares no factor with 100 spreads the kinds, and still gives each its share.
        Kind kind = Kind.HUNDRED.get(number % 100 * 37 % 100);
        List<String> one = join(mpirun, "-n", "1");
        String text = "launch " + number;
        return switch (kind) {
            case PLAIN -> silent(kind, join(one, "/bin/true"), 0);
            case RANKS -> {
                int ranks = 2 + number % 3;
                yield new SoakJob(
                        kind,
                        join(mpirun, "-n", Integer.toString(ranks), "sh", "-c", "echo " + text + " $MUSTER_RANK"),
                        "",
                        0,
                        IntStream.range(0, ranks)
                                .mapToObj(rank -> text + " " + rank)
                                .toList(),
                        "");
            }
            case OUTPUT ->
                new SoakJob(
                        kind,
                        join(one, "sh", "-c", "echo " + text + "; echo error of " + text + " >&2"),
                        "",
                        0,
                        List.of(text),
                        "error of " + text + "\n");
            case INPUT -> new SoakJob(kind, join(one, "cat"), text + "\n", 0, List.of(text), "");
            case FAILING -> silent(kind, join(one, "sh", "-c", "exit " + (1 + number % 119)), 1 + number % 119);
            case PIPED -> {
                List<String> words = join(List.of("bash", "-o", "pipefail", "-c", "\"$@\" | wc -l", "bash"));
                words.addAll(join(one, "seq", Integer.toString(PIPED_LINES)));
                yield new SoakJob(kind, words, "", 0, List.of(Integer.toString(PIPED_LINES)), "");
            }
            case MISSING -> new SoakJob(kind, join(one, "missing-" + number), "", 127, List.of(), "missing-" + number);
            case KILLED_RUNNING -> silent(kind, join(one, "sh", "-c", "echo $$; exec sleep 600"), KILLED);
            case KILLED_EARLY -> silent(kind, join(one, "sleep", "600"), KILLED);
        };
    }

    boolean isRight(int actualStatus, String out, String err) {
        return actualStatus == status && out.lines().sorted().toList().equals(lines) && err.contains(error);
    }

    private static SoakJob silent(Kind kind, List<String> arguments, int status) {
        return new SoakJob(kind, arguments, "", status, List.of(), "");
    }

    private static List<String> join(List<String> first, String... rest) {
        List<String> words = new ArrayList<>(first);
        words.addAll(List.of(rest));
        return words;
    }
}
