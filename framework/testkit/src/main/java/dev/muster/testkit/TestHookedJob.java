package dev.muster.testkit;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.hook.Hook;
import dev.muster.hook.HookedJob;
import dev.muster.hook.HookedLaunch;
import dev.muster.hook.HookedRank;
import dev.muster.hook.JobOutcome;
import dev.muster.hook.shared.Agreement;
import dev.muster.hook.shared.LaunchSteps;
import dev.muster.odls.Odls;
import dev.muster.services.Command;
import dev.muster.services.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes a hook through a job of {@code app argument}, which has the ranks 0 and 1 on "head" and the ranks 2 and 3 on "node1".
 * The test plays the head and its node. A rendezvous has no other node to ask, so its launch has only the head's two
 * ranks. Each method throws what a step has thrown.
 */
public final class TestHookedJob {
    private static final List<Bytes> COMMAND = List.of(Bytes.utf8("app"), Bytes.utf8("argument"));
    private static final Namespace NAMESPACE =
            new Namespace("test", List.of("head", "node1"), TaskMap.of(new int[] {0, 0, 1, 1}), List.of(4), 4);

    private static final Namespace ONE_NODE = new Namespace("test", List.of("head"), TaskMap.of(0, 0), List.of(2), 2);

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
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private @Nullable Agreement agreement;
    private Bytes decision = Bytes.EMPTY;
    private Ranges gpus = Ranges.NONE;
    private int epoch;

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

    /** Gives these GPUs to the ranks that start from now on. */
    public TestHookedJob withGpus(Ranges numbers) {
        gpus = numbers;
        return this;
    }

    /** Runs the steps for rank 0 or 1. */
    public Started start(int rank) {
        Environment variables = node.environment()
                .set("MUSTER_JOB", id)
                .set("MUSTER_RANK", rank)
                .set("MUSTER_NODE_ID", 0);
        List<Bytes> wrappers = new ArrayList<>();
        Agreement agreed = agree();
        if (agreed != null) {
            offLoop.accept(
                    () -> agreed.apply(decision, List.of(new Changed(rank, ONE_NODE, gpus, variables, wrappers))));
        }
        steps.forRanks.forEach(
                step -> offLoop.accept(() -> step.run(new Changed(rank, NAMESPACE, gpus, variables, wrappers))));
        wrappers.addAll(COMMAND);
        return new Result(variables, wrappers.stream().map(Bytes::toString).toList());
    }

    private @Nullable Agreement agree() {
        if (agreement == null && steps.forLaunches != null) {
            Agreement opened = steps.forLaunches.apply(
                    new Launched(ONE_NODE, Ranges.below(2), epoch, OptionalInt.of(0), warnings));
            agreement = opened;
            offLoop.accept(() -> {
                opened.propose();
                decision = opened.decide(Map.of());
            });
        }
        return agreement;
    }

    /** Ends the launch, so that the ranks that start next have a new rendezvous and a higher epoch. */
    public TestHookedJob restart() {
        if (agreement != null) {
            offLoop.accept(agreement::close);
        }
        agreement = null;
        epoch++;
        return this;
    }

    /** What the hook has told the user. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Runs the node's epilogs, and then the head's. */
    public void runEpilogs(JobOutcome outcome) {
        restart();
        steps.epilogs.reversed().forEach(epilog -> offLoop.accept(() -> epilog.run(outcome)));
    }

    /** The commands that would run if Muster were killed, in their order. */
    public List<Command> commandsIfKilled() {
        return List.copyOf(steps.ifKilled.reversed());
    }

    boolean hasSteps() {
        return !(steps.prologs.isEmpty() && steps.forRanks.isEmpty() && steps.epilogs.isEmpty())
                || steps.forLaunches != null;
    }

    private record Launched(
            Namespace namespace, Ranges ranks, int epoch, OptionalInt maxRestarts, List<String> warnings)
            implements HookedLaunch {
        @Override
        public void warn(String text) {
            warnings.add(text);
        }
    }

    private record Result(Environment environment, List<String> command) implements Started {}

    private static final class Recorded implements LaunchSteps {
        final List<Prolog> prologs = new ArrayList<>();
        final List<RankStep> forRanks = new ArrayList<>();
        final List<Epilog> epilogs = new ArrayList<>();
        final List<Command> ifKilled = new ArrayList<>();

        @Nullable
        Function<HookedLaunch, Agreement> forLaunches;

        @Override
        public void eachLaunch(Function<HookedLaunch, Agreement> open) {
            forLaunches = open;
        }

        /** No process is started for a rank here, so there is no odls. */
        @Override
        public void aroundOdls(BiFunction<HookedLaunch, Odls, Odls> around) {}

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

    private record Changed(int rank, Namespace namespace, Ranges gpus, Environment environment, List<Bytes> wrappers)
            implements HookedRank {
        @Override
        public int localRank() {
            return rank;
        }

        @Override
        public int localSize() {
            return 2;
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
