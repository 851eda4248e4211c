package dev.muster.itests.bench;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Finding where 64 deadlocked ranks on 8 hosts are: with one command, and in the usual way, with ssh and gdb for each. */
record HungJobs(Setup setup) {
    private static final String PEER = "a loop of ssh and gdb";
    private static final int RANKS = 64;

    Contest stacks() {
        String muster = Launcher.MUSTER.program(setup);
        String table = Trial.quote(setup.scratch().resolve("hung.ranks"));
        String preparation = """
                RUN--mca pml ob1 --mca btl self,vader,tcp --mca mpi_yield_when_idle 1 PROGRAM deadlock >/dev/null 2>&1 &
                until MUSTER stacks --samples 1 2>/dev/null | grep -q '64 ranks in 2 groups' &&
                  MUSTER stacks --samples 1 | grep -q wait_for_halo; do sleep 1; done
                MUSTER ps | awk '$4 == "running" { print $2, $3 }' >TABLE
                """.replace("RUN", Launcher.MUSTER.start(setup, RANKS, 8))
                .replace("PROGRAM", Trial.quote(setup.peers().resolve("bin/services.ompi5")))
                .replace("MUSTER", muster)
                .replace("TABLE", table);
        String loop = "while read -r host pid; do ssh -n $host gdb -batch -nx -p $pid -ex bt 2>/dev/null; done";
        Trial merged = new Trial(
                muster + " stacks",
                "",
                out -> out.contains("ranks 1-63 on node[1-8] [stuck]"),
                preparation,
                Optional.empty());
        Trial oneByOne = new Trial(
                "bash -c " + Trial.quote(loop) + " <" + table,
                "grep -c 'in wait_for_halo'",
                Integer.toString(RANKS - 1)::equals,
                preparation,
                Optional.empty());
        return new Contest(
                "the stacks of 64 deadlocked ranks on 8 hosts",
                new Target.Ratio(0.2, PEER),
                1,
                Duration.ofMinutes(30),
                List.of(
                        new Contender(Launcher.MUSTER.title, Optional.empty(), merged),
                        new Contender(PEER, Optional.empty(), oneByOne)));
    }
}
