package dev.muster.testkit;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.hook.Hook;
import dev.muster.hook.HookedJob;
import dev.muster.hook.HookedRank;
import dev.muster.hook.JobOutcome;
import dev.muster.hook.NodeSteps;
import dev.muster.services.Command;
import dev.muster.services.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Takes a hook through a job of {@code app argument}, which has the ranks 0 and 1 on "head" and the ranks 2 and 3 on "node1".
 * The test plays the head and its node. Each method throws what a step has thrown.
 */
public final class TestHookedJob {
    private static final List<Bytes> COMMAND = List.of(Bytes.utf8("app"), Bytes.utf8("argument"));
    private static final Namespace NAMESPACE =
            new Namespace("test", List.of("head", "node1"), TaskMap.of(new int[] {0, 0, 1, 1}), List.of(4), 4);

    /** A rank as the hook has left it. */
    public interface Started {
        Environment environment();

        /** With any wrappers in front. */
        List<String> command();
    }

    private final Node node;
    private final String id;
    private final Consumer<Worker.Task> offLoop;
    private final Recorded steps = new Recorded();

    TestHookedJob(Hook hook, Node node, String id, Bytes directory, Consumer<Worker.Task> offLoop) {
        this.node = node;
        this.id = id;
        this.offLoop = offLoop;
        hook.onHead(node, new Facts(id, Ranges.NONE, directory, node), steps);
        hook.onNode(node, new Facts(id, Ranges.below(2), directory, node), steps);
    }

    /** Runs the head's prologs, and then the node's. */
    public TestHookedJob runPrologs() {
        steps.prologs.forEach(prolog -> offLoop.accept(prolog::run));
        return this;
    }

    /** Runs the steps for rank 0 or 1. */
    public Started start(int rank) {
        Environment variables = node.environment().set("MUSTER_JOB", id).set("MUSTER_RANK", rank);
        List<Bytes> wrappers = new ArrayList<>();
        steps.forRanks.forEach(step -> offLoop.accept(() -> step.run(new Changed(rank, variables, wrappers))));
        wrappers.addAll(COMMAND);
        return new Result(variables, wrappers.stream().map(Bytes::toString).toList());
    }

    /** Runs the node's epilogs, and then the head's. */
    public void runEpilogs(JobOutcome outcome) {
        steps.epilogs.reversed().forEach(epilog -> offLoop.accept(() -> epilog.run(outcome)));
    }

    /** The commands that would run if Muster were killed, in their order. */
    public List<Command> commandsIfKilled() {
        return List.copyOf(steps.ifKilled.reversed());
    }

    boolean hasSteps() {
        return !(steps.prologs.isEmpty() && steps.forRanks.isEmpty() && steps.epilogs.isEmpty());
    }

    private record Result(Environment environment, List<String> command) implements Started {}

    private static final class Recorded implements NodeSteps {
        final List<Prolog> prologs = new ArrayList<>();
        final List<RankStep> forRanks = new ArrayList<>();
        final List<Epilog> epilogs = new ArrayList<>();
        final List<Command> ifKilled = new ArrayList<>();

        @Override
        public void prolog(Prolog prolog) {
            prologs.add(prolog);
        }

        @Override
        public void eachRank(RankStep step) {
            forRanks.add(step);
        }

        @Override
        public void epilog(Epilog epilog) {
            epilogs.add(epilog);
        }

        @Override
        public void epilog(Epilog epilog, Command command) {
            epilogs.add(epilog);
            ifKilled.add(command);
        }
    }

    private record Facts(String id, Ranges ranksHere, Bytes directory, Node node) implements HookedJob {
        @Override
        public String user() {
            return "tester";
        }

        @Override
        public List<String> hosts() {
            return NAMESPACE.nodes();
        }

        @Override
        public int size() {
            return NAMESPACE.size();
        }

        @Override
        public String host() {
            return node.hostName();
        }

        @Override
        public List<List<Bytes>> commands() {
            return List.of(COMMAND);
        }

        @Override
        public Environment environment() {
            return node.environment();
        }
    }

    private record Changed(int rank, Environment environment, List<Bytes> wrappers) implements HookedRank {
        @Override
        public int localRank() {
            return rank;
        }

        @Override
        public int localSize() {
            return 2;
        }

        @Override
        public Namespace namespace() {
            return NAMESPACE;
        }

        @Override
        public Ranges cpus() {
            return Ranges.NONE;
        }

        @Override
        public List<Bytes> command() {
            return COMMAND;
        }

        @Override
        public void wrap(List<Bytes> wrapper) {
            wrappers.addAll(wrapper);
        }
    }
}
