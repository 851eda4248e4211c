package dev.muster.itests.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The contests of Muster against itself, and against the clock, as the work grows. */
record Growth(Setup setup) {
    private static final Duration LIMIT = Duration.ofSeconds(90);

    List<Contest> scale() throws IOException {
        Launches launches = new Launches(setup);
        return List.of(
                tenfold(
                        "ranks",
                        launches.ofTrue("2,000 ranks", Launcher.MUSTER, 2000, 0),
                        launches.ofTrue("200 ranks", Launcher.MUSTER, 200, 0)),
                tenfold(
                        "hosts",
                        launches.ofTrue("30 hosts", Launcher.MUSTER, 30, 30),
                        launches.ofTrue("3 hosts", Launcher.MUSTER, 3, 3)),
                bytes("output", 0),
                bytes("output from another host", 1));
    }

    Contest map() {
        Contender small = map("100,000 ranks", 10);
        Target target = new Target.Both(new Target.Ratio(12, small.name), new Target.Within(2, 512));
        return new Contest(
                "`map --json` on 10,000 nodes", target, 5, LIMIT, List.of(map("1,000,000 ranks", 100), small));
    }

    /** It is too long a run to need a warm-up. */
    Contest sim() {
        String arguments = "sim --nodes 10000 --ppn 100 --default --nolocal";
        Trial trial = new Trial(
                Trial.quote(setup.muster()) + " " + arguments + " --json", "", out -> out.contains("\"fenceSeconds\""));
        Contender muster = new Contender("launch and fence", Optional.empty(), trial);
        return new Contest(
                "`" + arguments + "`", new Target.Within(60, 8000), 1, Duration.ofMinutes(3), List.of(muster));
    }

    private Contender map(String name, int slots) {
        String command = Trial.quote(setup.muster()) + " map --json --map-by node -H 'n[1-10000]:" + slots + "' true";
        long ranks = 10_000L * slots;
        return new Contender(
                name,
                new Trial(command, "grep -o '\"rank\":' | wc -l", Long.toString(ranks)::equals),
                new Trial(command, "wc -c", bytes -> Long.parseLong(bytes) > ranks * "\"rank\":".length()));
    }

    private Contest bytes(String what, int nodes) throws IOException {
        Streams streams = new Streams(setup);
        return tenfold(
                what,
                streams.writing(
                        "2,560 MB",
                        Launcher.MUSTER,
                        false,
                        nodes,
                        streams.lines().repeated(10)),
                streams.writing("256 MB", Launcher.MUSTER, false, nodes, streams.lines()));
    }

    private static Contest tenfold(String what, Contender large, Contender small) {
        return new Contest("ten times the " + what, new Target.Ratio(12, small.name), 3, LIMIT, List.of(large, small));
    }
}
