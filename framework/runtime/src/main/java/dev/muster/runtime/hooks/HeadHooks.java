package dev.muster.runtime.hooks;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.hook.JobOutcome;
import dev.muster.mca.Selector;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.OtherFailure;
import dev.muster.runtime.hooks.HookMessages.EpilogsEnded;
import dev.muster.runtime.hooks.HookMessages.HookFailed;
import dev.muster.runtime.hooks.HookMessages.HookWarning;
import dev.muster.runtime.hooks.HookMessages.PrologsEnded;
import dev.muster.runtime.hooks.HookMessages.ReleaseLaunch;
import dev.muster.runtime.hooks.HookMessages.RunEpilogs;
import dev.muster.runtime.hooks.HookMessages.RunPrologs;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.summary.HostNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/**
 * The hooks of one job and of all that it spawns, as the head sees them. It runs the head's prologs, then has each node run its
 * own, and releases a launch when all its nodes have passed. The epilogs go the other way.
 */
public final class HeadHooks {
    /** The job that has the hooks. */
    public interface Listener {
        /** Whether the job still wants ranks to start. */
        boolean mayLaunch();

        /** The job must end, whatever its errmgr would decide. */
        void refused(List<Failure> reasons);

        /** A step has failed when the job was ending already. */
        void failedAtEnd(Failure failure);

        void say(String message);

        /** It is empty if the user has left that to an errmgr that restarts. */
        Optional<Integer> maxRestarts();
    }

    private enum Phase {
        UNUSED,
        HEAD_PROLOGS,
        NODE_PROLOGS,
        NODE_EPILOGS,
        HEAD_EPILOGS,
        OVER
    }

    /** When a prolog has failed, the other nodes get this long to fail too, so that one message names them all. */
    private static final Duration GATHER = Duration.ofSeconds(2);

    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(10);

    private final JobNode node;
    private final Selector selector;
    private final List<SelectedHook> hooks;
    private final LaunchChannel channel;
    private final IntPredicate isLost;
    private final Listener listener;
    private final HookChain chain;
    private final AgreementRelay agreements;
    private final Set<String> warnings = new HashSet<>();
    private final String user = System.getProperty("user.name");

    /** The hosts of the daemons that have had ranks of the job. */
    private final Map<Integer, String> hosts = new HashMap<>();

    /** For the daemons that were told to run prologs, the epilogs that are due there. Until one has answered, it is a guess. */
    private final Map<Integer, Integer> epilogsDue = new HashMap<>();

    /** The launches that are not released yet, with their daemons. */
    private final Map<Integer, Ranges> held = new TreeMap<>();

    private final Set<Integer> awaited = new HashSet<>();
    private final List<Failure> refusals = new ArrayList<>();
    private final List<Runnable> whenOver = new ArrayList<>();
    private Phase phase = Phase.UNUSED;
    private JobOutcome outcome = JobOutcome.LOST;
    private Loop.Timer deadline = Loop.Timer.NONE;
    private boolean refused;

    /** The channel's number is from the series of the launches, and below those of the job's own. */
    public HeadHooks(
            JobNode node,
            Selector selector,
            List<SelectedHook> hooks,
            LaunchChannel channel,
            IntPredicate isLost,
            Listener listener) {
        this.node = node;
        this.selector = selector;
        this.hooks = hooks;
        this.channel = channel;
        this.isLost = isLost;
        this.listener = listener;
        chain = new HookChain(node, node.hostName(), this::failed);
        TypedMessenger daemons = channel.typed();
        agreements = new AgreementRelay(daemons, this::tell, isLost);
        daemons.listen(HookWarning.class, (_, warning) -> {
            if (warnings.add(warning.text())) {
                listener.say(warning.text());
            }
        });
        daemons.listen(HookFailed.class, (_, message) -> failed(message.failure()));
        daemons.listen(PrologsEnded.class, (daemon, message) -> {
            if (phase == Phase.NODE_PROLOGS) {
                epilogsDue.put(daemon, message.epilogs());
                heard(daemon);
            }
        });
        daemons.listen(EpilogsEnded.class, (daemon, _) -> heard(daemon));
    }

    /** What each of the job's launches tells its daemons. */
    public int channel() {
        return channel.launch();
    }

    /** The launch has been sent, and its daemons hold back its ranks. */
    public void launched(LaunchSpec launch) {
        Ranges daemons = launch.ranksOf(Router.HEAD).isEmpty()
                ? launch.daemons().without(Ranges.of(Router.HEAD))
                : launch.daemons();
        for (int daemon : daemons.toArray()) {
            hosts.putIfAbsent(daemon, launch.namespace().nodes().get(launch.nodeOf(daemon)));
        }
        held.put(launch.id(), daemons);
        agreements.launched(launch, daemons);
        if (phase != Phase.UNUSED) {
            startNodePrologs();
            return;
        }
        phase = Phase.HEAD_PROLOGS;
        JobFacts job = new JobFacts(
                launch, user, node.hostName(), Ranges.NONE, launch.processes().environment());
        node.loop()
                .post(() -> chain.runPrologs(selector, hooks, (hook, steps) -> hook.onHead(node, job, steps), () -> {
                    if (phase == Phase.HEAD_PROLOGS) {
                        phase = Phase.NODE_PROLOGS;
                        startNodePrologs();
                    }
                }));
    }

    private void startNodePrologs() {
        if (phase == Phase.NODE_PROLOGS && !refused && listener.mayLaunch()) {
            Set<Integer> fresh = new TreeSet<>(hosts.keySet());
            fresh.removeIf(daemon -> epilogsDue.containsKey(daemon) || isLost.test(daemon));
            fresh.forEach(daemon -> epilogsDue.put(daemon, hooks.size()));
            awaited.addAll(fresh);
            tell(Ranges.of(fresh), new RunPrologs(hooks, user, listener.maxRestarts()));
        }
        review();
    }

    private void tell(Ranges daemons, Record message) {
        if (!daemons.isEmpty()) {
            new LaunchChannel(channel.router(), channel(), daemons, channel.loop())
                    .typed()
                    .broadcast(message);
        }
    }

    private void failed(Failure failure) {
        if (phase.compareTo(Phase.NODE_PROLOGS) > 0) {
            listener.failedAtEnd(failure);
            return;
        }
        refused = true;
        refusals.add(failure);
        if (refusals.size() == 1) {
            deadline = node.loop().after(awaited.isEmpty() ? Duration.ZERO : GATHER, this::refuse);
        }
    }

    private void refuse() {
        deadline.cancel();
        List<Failure> reasons = List.copyOf(refusals);
        refusals.clear();
        listener.refused(reasons);
    }

    private void heard(int daemon) {
        // While others are awaited, only one of several launches could have become ready.
        if (awaited.remove(daemon) && (awaited.isEmpty() || held.size() > 1)) {
            review();
        }
    }

    /** Stops waiting for daemons that are lost. */
    public void lost(List<Integer> daemons) {
        agreements.lost(daemons);
        for (int daemon : daemons) {
            if (awaited.remove(daemon) && phase == Phase.NODE_EPILOGS) {
                unconfirmed(daemon, "the daemon was lost before it reported on the epilogs");
            }
        }
        review();
    }

    private void unconfirmed(int daemon, String what) {
        if (epilogsDue.getOrDefault(daemon, 0) > 0) {
            listener.failedAtEnd(OtherFailure.on(
                    requireNonNull(hosts.get(daemon)), what + "\nCheck what the job has left behind there."));
        }
    }

    private void review() {
        if (phase == Phase.NODE_EPILOGS && awaited.isEmpty()) {
            runHeadEpilogs();
        } else if (phase == Phase.NODE_PROLOGS && !refusals.isEmpty() && awaited.isEmpty()) {
            refuse();
        } else if (phase == Phase.NODE_PROLOGS && !refused && listener.mayLaunch()) {
            held.entrySet().removeIf(launch -> {
                boolean passed = awaited.stream().noneMatch(launch.getValue()::contains);
                if (passed) {
                    tell(launch.getValue(), new ReleaseLaunch(launch.getKey()));
                }
                return passed;
            });
        }
    }

    /** Runs all epilogs, and calls back. A second call only waits for the first. */
    public void finish(JobOutcome ended, Runnable over) {
        if (phase == Phase.OVER) {
            over.run();
            return;
        }
        whenOver.add(over);
        if (whenOver.size() > 1) {
            return;
        }
        deadline.cancel();
        phase = Phase.NODE_EPILOGS;
        outcome = refused && ended.kind() == JobOutcome.Kind.FAILED
                ? JobOutcome.of(JobOutcome.Kind.REFUSED, ended.status())
                : ended;
        refusals.forEach(listener::failedAtEnd);
        awaited.clear();
        List<Integer> gone = new ArrayList<>();
        hosts.keySet().forEach(daemon -> (isLost.test(daemon) ? gone : awaited).add(daemon));
        gone.removeIf(daemon -> epilogsDue.getOrDefault(daemon, 0) == 0);
        if (!gone.isEmpty()) {
            listener.say(
                    names(gone) + ": the daemon was gone before the job ended, so the epilogs there are not confirmed");
        }
        tell(Ranges.of(awaited), new RunEpilogs(outcome.kind(), outcome.status()));
        limitWaitForEpilogs();
        review();
    }

    /** Each node keeps its own deadlines. This one is for a daemon that hangs where no sensor notices. */
    private void limitWaitForEpilogs() {
        Duration each = node.get(Frameworks.EPILOG_TIMEOUT);
        if (each.isPositive()) {
            long steps = 1L + epilogsDue.values().stream().reduce(hooks.size(), Math::max);
            long limitMs = steps * each.plus(HookCall.TIME_TO_STOP).toMillis() + TIME_TO_ANSWER.toMillis();
            deadline = node.loop().after(Duration.ofMillis(limitMs), () -> {
                awaited.forEach(daemon -> unconfirmed(daemon, "the daemon did not report on the epilogs"));
                awaited.clear();
                review();
            });
        }
    }

    private void runHeadEpilogs() {
        deadline.cancel();
        phase = Phase.HEAD_EPILOGS;
        chain.runEpilogs(outcome, () -> {
            phase = Phase.OVER;
            Router router = channel.router();
            router.forget(LaunchChannel.prefixOf(channel()));
            whenOver.forEach(Runnable::run);
        });
    }

    /** Returns words that follow "waiting for", or none if the job waits for no hook. */
    public String awaited() {
        return switch (phase) {
            case HEAD_PROLOGS -> "the prologs of the head";
            case NODE_PROLOGS -> awaited.isEmpty() ? "" : "the prologs on " + names(awaited);
            case NODE_EPILOGS -> "the epilogs on " + names(awaited);
            case HEAD_EPILOGS -> "the epilogs of the head";
            case UNUSED, OVER -> "";
        };
    }

    private String names(Collection<Integer> daemons) {
        return HostNames.sorted(daemons.stream().map(hosts::get).toList());
    }
}
