package dev.muster.itests.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Many short jobs on four hosts of two slots each. Both sides start from nothing, and record each job's end. */
record Sweeps(Setup setup) {
    private static final String PEER = "GNU parallel";
    private static final int JOBS = 2000;
    private static final int WARM_UP_JOBS = 8;

    Contest shortJobs() throws IOException {
        String log = Trial.quote(setup.scratch().resolve("sweep.log"));
        Contender muster = contender(
                Launcher.MUSTER.title,
                lines -> Launcher.MUSTER.program(setup) + " run -H 'node[1-4]:2' --bind-to none --results " + log
                        + " --each " + lines + " -n 1 /bin/echo {}");
        Contender parallel = contender(
                PEER,
                lines -> "parallel --sshlogin 2/node1,2/node2,2/node3,2/node4 --joblog " + log + " --arg-file " + lines
                        + " /bin/echo {}");
        return new Contest(
                JOBS + " `echo` jobs on 4 hosts",
                new Target.Ratio(0.2, PEER),
                1,
                Duration.ofMinutes(20),
                List.of(muster, parallel));
    }

    private Contender contender(String name, UnaryOperator<String> command) throws IOException {
        return new Contender(name, trial(command, WARM_UP_JOBS), trial(command, JOBS));
    }

    private Trial trial(UnaryOperator<String> command, int jobs) throws IOException {
        Path lines = Files.write(
                setup.scratch().resolve("sweep." + jobs),
                IntStream.range(0, jobs).mapToObj(Integer::toString).toList());
        return Trial.rollCall(command.apply(Trial.quote(lines)), jobs);
    }
}
