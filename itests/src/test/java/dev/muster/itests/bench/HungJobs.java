package dev.muster.itests.bench;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Finding where 64 hung MPI ranks on 8 hosts are: with one command, and in the usual way, with ssh and gdb for each. The ranks
 * sleep, since 64 that polled would leave either side a thirtieth of one of the cores that all test hosts share.
 */
record HungJobs(Setup setup) {
    private static final String PEER = "a loop of ssh and gdb";
    private static final int RANKS = 64;

    Contest stacks() {
        String muster = Launcher.MUSTER.program(setup);
        String preparation = """
                cd FOLDER && : >hung.out
                RUN--mca pml ob1 --mca btl self,vader,tcp --mca mpi_yield_when_idle 1 PROGRAM >hung.out &
                until [ -s hung.out ]; do sleep 1; done
                sleep 1
                job=$(MUSTER ps | awk -v head="$!):" '$4 == head { print $2 }')
                MUSTER ps "$job" | awk '$4 == "running" { print $2, $3 }' >hung.ranks
                """.replace("FOLDER", Trial.quote(setup.scratch()))
                .replace("RUN", Launcher.MUSTER.start(setup, RANKS, 8))
                .replace("PROGRAM", Trial.quote(setup.peers().resolve("bin/hang.ompi5")))
                .replace("MUSTER", muster);
        String loop = "while read -r host pid; do ssh -n $host gdb -batch -nx -p $pid -ex bt 2>/dev/null; done";
        Trial merged = new Trial(
                muster + " stacks \"$job\"",
                "",
                out -> out.contains("ranks 0-63 on node[1-8] [stuck]\n  main"),
                preparation,
                Optional.empty());
        Trial oneByOne = new Trial(
                "bash -c " + Trial.quote(loop) + " <hung.ranks",
                "grep -c ' in main '",
                Integer.toString(RANKS)::equals,
                preparation,
                Optional.empty());
        return new Contest(
                "the stacks of 64 hung ranks on 8 hosts",
                new Target.Ratio(0.2, PEER),
                1,
                Duration.ofMinutes(3),
                List.of(
                        new Contender(Launcher.MUSTER.title, Optional.empty(), merged),
                        new Contender(PEER, Optional.empty(), oneByOne)));
    }
}
