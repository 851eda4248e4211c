package dev.muster.sim.jobs;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.iof.Iof;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import dev.muster.sim.checkers.OutputChecker;
import dev.muster.sim.cluster.SimComponent;
import dev.muster.sim.cluster.SimNode;

/** Shows the output to its checker, and takes its time over each write. */
@Provides(framework = Iof.FRAMEWORK, name = "sim", priority = 0, variable = SimComponent.VARIABLE)
public final class SimIof extends SimComponent implements Iof {
    @Override
    public Sink open(Node node, OutputRequest request, Sink.Listener listener) {
        SimJobs jobs = node.facility(SimJobs.class);
        SimNode head = node.facility(SimNode.class);
        OutputChecker checker = jobs.all.get(Integer.parseInt(request.job())).checker.output;
        return new Sink() {
            private long busyUntilNs;

            @Override
            public void write(Output output, Runnable written) {
                Runnable sunk = checker.arrived(output.rank(), output.data());
                busyUntilNs = Math.max(busyUntilNs, head.nowNs()) + jobs.cluster.random.nextLong(jobs.slowestIoNs);
                head.at(busyUntilNs, () -> {
                    sunk.run();
                    written.run();
                });
            }

            @Override
            public void close(Runnable closed) {
                head.at(Math.max(busyUntilNs, head.nowNs()), closed);
            }
        };
    }
}
