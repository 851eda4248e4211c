package dev.muster.itests.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Whether a program's messages are slower under Muster than under its own launcher. The program times itself. Its figures
 * differ far more between launches than within one, so there are many short launches, in pairs whose order alternates.
 */
record Latency(Setup setup, Contest.Timer timer, Table table, Consumer<String> complaints) {
    private static final String HEADING = """
            | library | work | Muster ns | own launcher ns | ratio | 95% interval | target | result | rounds |
            | --- | --- | --: | --: | --: | --- | --- | --- | --: |""";
    private static final List<String> WORKS = List.of("ping-pong, one way", "`MPI_Allreduce`");
    private static final Pattern FIGURES = Pattern.compile("(?m)^latency ([0-9.]+) ([0-9.]+)$");
    private static final double MOST = 1.03;
    private static final Duration PER_LIBRARY = Duration.ofSeconds(25);
    private static final Duration LIMIT = Duration.ofSeconds(20);
    private static final int FAILURES_TO_STOP = 3;

    /** Unless the rounds are given, each library has the same time. Returns whether all of Muster's runs were good. */
    boolean report(OptionalInt rounds) throws IOException, InterruptedException {
        List<Launcher> failed = new ArrayList<>();
        failed.addAll(compare("Open MPI 4", "ompi4", Launcher.OPEN_MPI_4, rounds));
        failed.addAll(compare("Open MPI 5", "ompi5", Launcher.OPEN_MPI_5, rounds));
        failed.addAll(compare("MPICH 4", "mpich4", Launcher.HYDRA, rounds));
        failed.addAll(compare("MPICH 5", "mpich5", Launcher.HYDRA_5, rounds));
        failed.addAll(compare("Intel MPI", "intel", Launcher.INTEL, rounds));
        failed.addAll(compare("MVAPICH", "mvapich", Launcher.MVAPICH, rounds));
        return !failed.contains(Launcher.MUSTER);
    }

    /** Returns the launcher of each run that failed. */
    private List<Launcher> compare(String library, String suffix, Launcher own, OptionalInt rounds)
            throws IOException, InterruptedException {
        List<PairedRatios> results = List.of(new PairedRatios(), new PairedRatios());
        List<Launcher> failed = new ArrayList<>();
        List<Launcher> order = List.of(Launcher.MUSTER, own);
        long endNs = System.nanoTime() + PER_LIBRARY.toNanos();
        // Round 0 is the warm-up.
        for (int round = 0;
                failed.size() < FAILURES_TO_STOP
                        && (rounds.isPresent() ? round <= rounds.getAsInt() : System.nanoTime() - endNs < 0);
                round++) {
            List<Double> ours = new ArrayList<>();
            List<Double> theirs = new ArrayList<>();
            for (Launcher each : round % 2 == 0 ? order : order.reversed()) {
                if (!run(library, command(each, suffix), each, each == own ? theirs : ours)) {
                    failed.add(each);
                }
            }
            for (int work = 0; round > 0 && work < Math.min(ours.size(), theirs.size()); work++) {
                results.get(work).add(ours.get(work), theirs.get(work));
            }
        }
        for (int work = 0; work < WORKS.size(); work++) {
            PairedRatios result = results.get(work);
            table.row(
                    HEADING,
                    work == 0 ? library : "",
                    WORKS.get(work),
                    Table.figure("%,.0f", result.muster()),
                    Table.figure("%,.0f", result.peer()),
                    Table.figure("**%.3f**", result.ratio()),
                    Table.figure("%.3f", result.low()) + " to " + Table.figure("%.3f", result.high()),
                    "at most " + MOST + " x " + own.title,
                    failed.contains(Launcher.MUSTER) ? "missed: failed runs" : result.verdict(MOST),
                    result.size());
        }
        return failed;
    }

    private String command(Launcher launcher, String suffix) {
        String options = switch (launcher) {
            case MUSTER -> " run --bind-to core";
            case OPEN_MPI_4, OPEN_MPI_5 -> " --allow-run-as-root --bind-to core";
            case INTEL -> " -genv I_MPI_PIN_DOMAIN core";
            default -> " --bind-to core";
        };
        // Open MPI 5 sleeps for a second when it drops this transport, which ranks of one host do not use.
        return (suffix.equals("ompi5") ? "env OMPI_MCA_btl=^ofi " : "") + launcher.program(setup) + options + " -n 2 "
                + Trial.quote(setup.peers().resolve("bin/latency." + suffix));
    }

    /** Adds the figures of a good run, and returns whether it was one. */
    private boolean run(String library, String command, Launcher launcher, List<Double> figures)
            throws IOException, InterruptedException {
        Trial trial = new Trial(command, "", out -> {
            Matcher line = FIGURES.matcher(out);
            return line.find() && figures.addAll(List.of(Double.valueOf(line.group(1)), Double.valueOf(line.group(2))));
        });
        Outcome outcome = timer.time(trial, LIMIT);
        if (!(outcome instanceof Outcome.Good)) {
            complaints.accept("latency of " + library + ": " + launcher.title
                    + (outcome instanceof Outcome.Wrong wrong ? " failed: " + wrong.why() : " hung"));
        }
        return outcome instanceof Outcome.Good;
    }
}
