package dev.muster.itests.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The contests of moving bytes. The peers warm up on a few lines. */
record Streams(Setup setup) {
    private static final Duration LIMIT = Duration.ofSeconds(40);
    private static final int FEW_LINES = 1000;

    /** 64 MB for each writer. */
    Lines lines() throws IOException {
        return Lines.in(setup.scratch(), 800_000);
    }

    Contest output(boolean tagged, int nodes, Target target) throws IOException {
        List<Contender> contenders = new ArrayList<>();
        for (Launcher each : Launcher.USUAL) {
            contenders.add(writing(each.title, each, tagged, nodes, lines()));
        }
        String title = "256 MB of " + (tagged ? "tagged " : "") + "output" + (nodes > 0 ? " from another host" : "");
        return new Contest(title, target, tagged ? 3 : 7, LIMIT, contenders);
    }

    /** The other peers would take a minute a run. */
    Contest longOutput() throws IOException {
        List<Contender> contenders = new ArrayList<>();
        for (Launcher each : List.of(Launcher.MUSTER, Launcher.HYDRA)) {
            contenders.add(writing(each.title, each, false, 1, lines().repeated(10)));
        }
        Target target = new Target.Ratio(0.9, Launcher.HYDRA.title);
        return new Contest("2,560 MB of output from another host", target, 3, LIMIT, contenders);
    }

    Contender writing(String name, Launcher launcher, boolean tagged, int nodes, Lines lines) throws IOException {
        String start = launcher.start(setup, Lines.WRITERS, nodes) + (tagged ? launcher.tagOption() : "");
        boolean ours = launcher == Launcher.MUSTER;
        Function<Lines, Trial> counted = some -> tagged
                ? some.countedWithTags(start + some.cat(), launcher.firstTag, ours)
                : some.counted(start + some.cat());
        Lines once = lines.repeated(1);
        Trial inspected = tagged ? once.inspectedWithTags(start + once.cat()) : once.inspected(start + once.cat());
        return new Contender(
                name, ours ? inspected : counted.apply(Lines.in(setup.scratch(), FEW_LINES)), counted.apply(lines));
    }

    Contest input() throws IOException, InterruptedException {
        Path large = Lines.in(setup.scratch(), 3_200_000).file();
        Path small = Lines.in(setup.scratch(), FEW_LINES).file();
        String checksum = Commands.output("cksum <" + Trial.quote(large));
        List<Contender> contenders = new ArrayList<>();
        for (Launcher each : Launcher.USUAL) {
            String start = each.start(setup, 1, 1);
            Trial warmUp = each == Launcher.MUSTER
                    ? Trial.printing(start + "cksum <" + Trial.quote(large), checksum)
                    : counting(start, small);
            contenders.add(new Contender(each.title, warmUp, counting(start, large)));
        }
        Target target = new Target.Ratio(0.6, Launcher.OPEN_MPI_4.title);
        return new Contest("256 MB of input to another host", target, 5, Duration.ofSeconds(15), contenders);
    }

    private static Trial counting(String start, Path file) throws IOException {
        return Trial.printing(start + "wc -c <" + Trial.quote(file), Long.toString(Files.size(file)));
    }
}
