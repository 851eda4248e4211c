package dev.muster.runtime.hooks;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.hook.Hook;
import dev.muster.hook.HookSteps;
import dev.muster.hook.HookedLaunch;
import dev.muster.hook.JobOutcome;
import dev.muster.hook.NodeSteps;
import dev.muster.hook.shared.Agreement;
import dev.muster.hook.shared.LaunchSteps;
import dev.muster.mca.Selector;
import dev.muster.odls.Odls;
import dev.muster.runtime.ErrorExplainer;
import dev.muster.runtime.Frameworks;
import dev.muster.services.Command;
import dev.muster.services.Services;
import dev.muster.services.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the steps of all of a job's hooks in one place, one at a time. */
final class HookChain {
    private enum Stage {
        PROLOG("prolog"),
        RANKS("step for the ranks"),
        EPILOG("epilog");

        final String label;

        Stage(String label) {
            this.label = label;
        }

        Parameter<Duration> limit() {
            return this == EPILOG ? Frameworks.EPILOG_TIMEOUT : Frameworks.PROLOG_TIMEOUT;
        }
    }

    /** Gives a launch's ranks what the nodes have agreed on. */
    interface Agreed {
        void apply(List<StartingRank> ranks) throws Exception;
    }

    /** The steps that one hook has named. */
    private static final class Steps implements LaunchSteps {
        final String owner;
        final List<Prolog> prologs = new ArrayList<>();
        final List<RankStep> forRanks = new ArrayList<>();
        final List<BiFunction<HookedLaunch, Odls, Odls>> forOdls = new ArrayList<>();
        final List<NamedEpilog> epilogs = new ArrayList<>();

        @Nullable
        Function<HookedLaunch, Agreement> forLaunches;

        Steps(String name) {
            owner = "hook-" + name;
        }

        @Override
        public void prolog(Prolog prolog) {
            prologs.add(prolog);
        }

        @Override
        public void eachRank(RankStep step) {
            forRanks.add(step);
        }

        @Override
        public void eachLaunch(Function<HookedLaunch, Agreement> open) {
            if (forLaunches != null) {
                throw new IllegalStateException("a hook may call eachLaunch only once");
            }
            forLaunches = open;
        }

        @Override
        public void aroundOdls(BiFunction<HookedLaunch, Odls, Odls> around) {
            forOdls.add(around);
        }

        @Override
        public void epilog(Epilog epilog) {
            epilogs.add(new NamedEpilog(owner, epilog, null));
        }

        @Override
        public void epilog(Epilog epilog, Command ifKilled) {
            epilogs.add(new NamedEpilog(owner, epilog, ifKilled));
        }
    }

    private record NamedEpilog(
            String owner, HookSteps.Epilog step, @Nullable Command ifKilled) {}

    /** {@code withdraw} takes back the command that would run if this process were killed. */
    private record DueEpilog(NamedEpilog epilog, Runnable withdraw) {}

    private final Node node;
    private final String host;
    private final Consumer<Failure> failed;
    private final List<Steps> hooks = new ArrayList<>();
    private final Deque<DueEpilog> due = new ArrayDeque<>();

    /** Each of these may start a call, and the next waits for its end. */
    private final Deque<Runnable> queue = new ArrayDeque<>();

    private @Nullable HookCall current;
    private @Nullable BooleanSupplier currentWanted;
    private boolean refused;
    private boolean ending;
    /** Whether the current call frees something, and so must not be interrupted. */
    private boolean cleaning;

    HookChain(Node node, String host, Consumer<Failure> failed) {
        this.node = node;
        this.host = host;
        this.failed = failed;
    }

    /** Has each hook name its steps, runs the prologs until one fails, and then calls back. */
    void runPrologs(Selector selector, List<SelectedHook> selected, BiConsumer<Hook, NodeSteps> open, Runnable ended) {
        for (SelectedHook choice : selected) {
            Steps steps = new Steps(choice.name());
            queue.add(() -> {
                if (mayGoOn() && open(selector, choice, steps, open)) {
                    begin(steps);
                }
            });
        }
        queue.add(ended);
        advance();
    }

    private boolean open(Selector selector, SelectedHook choice, Steps steps, BiConsumer<Hook, NodeSteps> open) {
        try {
            if (choice.mayDecline() && selector.declines(Frameworks.HOOK, choice.name())) {
                return false;
            }
            Hook hook = selector.required(Frameworks.HOOK, choice.name(), "the job");
            choice.checkEnvFor(hook);
            node.log(Hook.FRAMEWORK).info("using {}", choice.name());
            open.accept(hook, steps);
            return true;
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            fail(steps.owner, Stage.PROLOG, new HookCall.Result(HookCall.Ending.THREW, e));
            return false;
        }
    }

    /** A hook's turn has come, so its epilogs are due from now on. */
    private void begin(Steps steps) {
        hooks.add(steps);
        for (NamedEpilog epilog : steps.epilogs) {
            Command ifKilled = epilog.ifKilled;
            due.push(new DueEpilog(
                    epilog,
                    ifKilled == null
                            ? () -> {}
                            : Services.of(node).processes().startIfKilled(ifKilled, node.get(Stage.EPILOG.limit()))));
        }
        steps.prologs
                .reversed()
                .forEach(prolog -> queue.push(() -> callBefore(steps.owner, Stage.PROLOG, prolog::run)));
    }

    /** Returns the hooks' agreements for a launch, by their owners. */
    Map<String, Agreement> openAgreements(HookedLaunch launch) {
        Map<String, Agreement> opened = new LinkedHashMap<>();
        for (Steps steps : hooks) {
            try {
                if (steps.forLaunches != null) {
                    opened.put(steps.owner, steps.forLaunches.apply(launch));
                }
            } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
                fail(steps.owner, Stage.RANKS, new HookCall.Result(HookCall.Ending.THREW, e));
            }
        }
        return opened;
    }

    /** Returns what the hooks put around the odls, the outermost first. */
    List<BiFunction<HookedLaunch, Odls, Odls>> aroundOdls() {
        List<BiFunction<HookedLaunch, Odls, Odls>> all = new ArrayList<>();
        for (Steps steps : hooks) {
            all.addAll(steps.forOdls);
        }
        return all;
    }

    /** Runs a step of an agreement in its turn, if it is still wanted then. */
    void runForLaunch(String owner, Worker.Task step, BooleanSupplier wanted) {
        queue.add(() -> {
            if (wanted.getAsBoolean() && mayGoOn()) {
                currentWanted = wanted;
                call(owner, Stage.RANKS, step);
            }
        });
        advance();
    }

    /** Interrupts a step of an agreement that is wanted no more, whose failure then does not count. */
    void cancelIfUnwanted() {
        if (current != null && currentWanted != null && !currentWanted.getAsBoolean()) {
            current.cancel();
        }
    }

    /** Runs a step in its turn, even if the job is ending. */
    void runCleanup(String owner, Worker.Task step) {
        queue.add(() -> {
            cleaning = true;
            call(owner, Stage.EPILOG, step);
        });
        advance();
    }

    /** Calls back after the steps that wait now, if the ranks may still start. */
    void then(Runnable next) {
        queue.add(() -> {
            if (mayGoOn()) {
                next.run();
            }
        });
        advance();
    }

    /** Calls back only if the ranks may start. */
    void prepare(List<StartingRank> ranks, Map<String, Agreed> agreed, Runnable prepared) {
        for (Steps steps : hooks) {
            Agreed own = agreed.get(steps.owner);
            if (own != null) {
                queue.add(() -> callBefore(steps.owner, Stage.RANKS, () -> own.apply(ranks)));
            }
            for (NodeSteps.RankStep step : steps.forRanks) {
                queue.add(() -> callBefore(steps.owner, Stage.RANKS, () -> {
                    for (StartingRank rank : ranks) {
                        step.run(rank);
                    }
                }));
            }
        }
        if (!agreed.isEmpty() || hooks.stream().anyMatch(steps -> !steps.forRanks.isEmpty())) {
            Map<String, Optional<Path>> searches = new HashMap<>();
            queue.add(() -> callBefore(
                    "the hooks", Stage.RANKS, () -> ranks.forEach(rank -> rank.findWrappedProgram(searches))));
        }
        then(prepared);
    }

    /** Interrupts any other step, and runs the epilogs that are due. A second call only waits for the first. */
    void runEpilogs(JobOutcome outcome, Runnable ended) {
        if (!ending && current != null && !cleaning) {
            current.cancel();
        }
        ending = true;
        for (DueEpilog next : due) {
            queue.add(() -> {
                next.withdraw.run();
                call(next.epilog.owner, Stage.EPILOG, () -> next.epilog.step.run(outcome));
            });
        }
        due.clear();
        queue.add(ended);
        advance();
    }

    int epilogsDue() {
        return due.size();
    }

    private boolean mayGoOn() {
        return !refused && !ending;
    }

    private void advance() {
        while (current == null && !queue.isEmpty()) {
            queue.remove().run();
        }
    }

    private void callBefore(String owner, Stage stage, Worker.Task step) {
        if (mayGoOn()) {
            call(owner, stage, step);
        }
    }

    private void call(String owner, Stage stage, Worker.Task step) {
        current = new HookCall(node, step, node.get(stage.limit()), result -> {
            current = null;
            currentWanted = null;
            cleaning = false;
            if (result.ending() == HookCall.Ending.THREW || result.ending() == HookCall.Ending.TIMED_OUT) {
                fail(owner, stage, result);
            }
            advance();
        });
    }

    /** What differs from host to host goes into the detail, so that the same failure on many hosts is printed once. */
    private void fail(String owner, Stage stage, HookCall.Result result) {
        refused = true;
        Throwable thrown = result.thrown();
        boolean late = result.ending() == HookCall.Ending.TIMED_OUT;
        String what = "the " + stage.label + " of " + owner;
        String detail;
        if (thrown == null || late) {
            what += " ran out of time\nSee what holds it up, or give it more with --mca "
                    + stage.limit().name() + " SECONDS.";
            detail = thrown == null ? "" : Objects.requireNonNullElse(thrown.getMessage(), "");
        } else {
            String text = thrown instanceof Refusal refusal
                    ? refusal.getMessage()
                    : node.facility(ErrorExplainer.class).explain(thrown);
            int remedy = Math.max(0, text.lastIndexOf('\n'));
            what = (thrown instanceof Refusal && stage != Stage.EPILOG ? owner + " refused the job" : what + " failed")
                    + (remedy == 0 ? "" : text.substring(remedy).stripTrailing());
            detail = remedy == 0 ? text : text.substring(0, remedy);
        }
        failed.accept(new Failure(Failure.Kind.OTHER, Refusal.EXIT_STATUS, Ranges.NONE, host, what, detail));
    }
}
