package dev.muster.runtime.topology;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.InTurn;
import dev.muster.mca.Selector;
import dev.muster.rmaps.Topology;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.JobLoop;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.gpus.GpuReport;
import dev.muster.runtime.topology.TopologyMessages.ReadTopology;
import dev.muster.runtime.topology.TopologyMessages.TopologyRead;
import dev.muster.runtime.topology.TopologyMessages.TopologyRefused;
import dev.muster.topology.TopologySource;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A daemon's full topology. It is read once, and then never changes, so that the head and the daemon bind alike. */
public final class NodeTopology {
    private final Node node;
    private final Selector selector;
    private final TypedMessenger head;
    /** By their numbers. The first is being answered. Another job's settings may succeed where those fail. */
    private final Map<Integer, ReadTopology> questions = new LinkedHashMap<>();

    private Topology machine;

    public NodeTopology(Node node, Selector selector, TypedMessenger head) {
        this.node = node;
        this.selector = selector;
        this.head = head;
        machine = node.facility(Topology.class);
    }

    /** Returns the full topology once it has been read, and until then the quick one. */
    public Topology machine() {
        return machine;
    }

    public void answer(ReadTopology question) {
        if (machine.isFull()) {
            head.sendToHead(new TopologyRead(machine));
        } else if (questions.putIfAbsent(question.question(), question) == null && questions.size() == 1) {
            new Reading(question).start();
        }
    }

    private final class Reading {
        private final ReadTopology question;
        private final JobLoop loop = new JobLoop(node, this::fail);
        private final JobNode view;
        private Loop.@Nullable Timer deadline;
        private boolean over;

        Reading(ReadTopology question) {
            this.question = question;
            view = new JobNode(node, question.settings(), loop);
        }

        void start() {
            loop.execute(() -> {
                Selector ofJob = selector.with(question.settings(), view);
                Runnable stop = ofJob.retry(() -> askInTurn(ofJob.inTurn(Frameworks.TOPOLOGY)));
                Duration limit = view.get(Frameworks.TOPOLOGY_TIMEOUT);
                if (!limit.isZero() && !over) {
                    deadline = loop.after(limit, () -> {
                        fail("the host's topology was not read within " + limit.toSeconds() + " s"
                                + "\nRun lstopo there, and check the drivers of its GPUs; or raise "
                                + Frameworks.TOPOLOGY_TIMEOUT.name() + ".");
                        stop.run();
                    });
                }
            });
        }

        private Runnable askInTurn(InTurn<TopologySource> sources) {
            for (TopologySource source : sources) {
                Optional<Runnable> stop = source.read(
                        view, question.query(), whole -> loop.execute(() -> found(whole)), e -> fail(loop.explain(e)));
                if (stop.isPresent()) {
                    sources.announceLast();
                    return stop.get();
                }
            }
            throw new Refusal(
                    "no topology component has a topology for this host",
                    "Give a file with --mca topology_xml_file FILE, or allow hwloc with --mca topology.");
        }

        private void found(Topology whole) {
            Topology own = whole.within(machine.cpus());
            if (!whole.isFull()) {
                fail("the topology component gave a topology that is not full\nMake it with a TopologyBuilder.");
            } else if (own.cpus().isEmpty()) {
                fail("the topology has " + whole.cpus().named("CPU") + ", and the daemon may use only "
                        + machine.cpus().named("CPU")
                        + "\nGive this host its own topology. 'muster map --topology FILE' plans for another machine.");
            } else {
                GpuReport.attach(view, own, described -> loop.execute(() -> keep(described)));
            }
        }

        private void keep(Topology own) {
            if (end()) {
                machine = own;
                questions.clear();
                head.sendToHead(new TopologyRead(own));
            }
        }

        private void fail(String reason) {
            if (end()) {
                questions.remove(question.question());
                head.sendToHead(new TopologyRefused(question.question(), reason));
                questions.values().stream().findFirst().ifPresent(next -> new Reading(next).start());
            }
        }

        /** Returns false if it was over already. */
        private boolean end() {
            if (over) {
                return false;
            }
            over = true;
            if (deadline != null) {
                deadline.cancel();
            }
            view.removeFiles();
            return true;
        }
    }
}
