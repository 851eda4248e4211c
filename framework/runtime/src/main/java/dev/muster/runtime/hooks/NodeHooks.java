package dev.muster.runtime.hooks;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.hook.HookedLaunch;
import dev.muster.hook.JobOutcome;
import dev.muster.hook.shared.Agreement;
import dev.muster.mca.Selector;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSpec;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.JobLoop;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.OtherFailure;
import dev.muster.runtime.hooks.AgreementRelay.Answer;
import dev.muster.runtime.hooks.AgreementRelay.Answers;
import dev.muster.runtime.hooks.AgreementRelay.Decision;
import dev.muster.runtime.hooks.AgreementRelay.FirstNodeLost;
import dev.muster.runtime.hooks.AgreementRelay.Proposal;
import dev.muster.runtime.hooks.HookMessages.EpilogsEnded;
import dev.muster.runtime.hooks.HookMessages.HookFailed;
import dev.muster.runtime.hooks.HookMessages.HookWarning;
import dev.muster.runtime.hooks.HookMessages.PrologsEnded;
import dev.muster.runtime.hooks.HookMessages.ReleaseLaunch;
import dev.muster.runtime.hooks.HookMessages.RunEpilogs;
import dev.muster.runtime.hooks.HookMessages.RunPrologs;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** One job's hooks on one node, from the first launch that has ranks here until the epilogs have run. */
public final class NodeHooks {
    private final JobNode node;
    private final String host;
    private final TypedMessenger head;
    private final HookChain chain;
    private final Set<Integer> released = new HashSet<>();
    private final Map<Integer, Runnable> held = new HashMap<>();
    private final Map<Integer, LaunchAgreements> agreements = new HashMap<>();
    /** The proposals that have come before this node was ready for their launches. */
    private final Map<Integer, Proposal> early = new HashMap<>();
    /** The launches whose first node was lost before this node was ready for them. */
    private final Set<Integer> orphaned = new HashSet<>();
    /** The launches whose ranks have passed the hooks here without any agreement. */
    private final Set<Integer> unconcerned = new HashSet<>();

    private OptionalInt maxRestarts = OptionalInt.empty();
    private Consumer<Failure> failed;

    /**
     * Waits for the head's orders.
     *
     * @param variables those that all of the job's ranks have here
     * @param over runs after the epilogs that the head has asked for
     */
    public NodeHooks(
            Node daemon, Selector selector, Router router, LaunchSpec first, Environment variables, Runnable over) {
        host = first.namespace().nodes().get(first.nodeOf(router.self()));
        JobLoop loop = new JobLoop(daemon, why -> fail(OtherFailure.on(host, why)));
        node = new JobNode(daemon, first.settings(), loop);
        head = new LaunchChannel(router, first.hookChannel(), Ranges.NONE, loop).typed();
        failed = failure -> head.sendToHead(new HookFailed(failure));
        chain = new HookChain(node, host, this::fail);
        head.listen(RunPrologs.class, (_, order) -> {
            maxRestarts = order.maxRestarts().map(OptionalInt::of).orElse(OptionalInt.empty());
            JobFacts job = new JobFacts(first, order.user(), host, Ranges.of(first.ranksOf(router.self())), variables);
            chain.runPrologs(
                    selector.with(first.settings(), node),
                    order.hooks(),
                    (hook, steps) -> hook.onNode(node, job, steps),
                    () -> head.sendToHead(new PrologsEnded(chain.epilogsDue())));
        });
        head.listen(ReleaseLaunch.class, (_, order) -> {
            Runnable start = held.remove(order.launch());
            if (start == null) {
                released.add(order.launch());
            } else {
                start.run();
            }
        });
        head.listen(Proposal.class, (_, proposal) -> received(proposal));
        head.listen(FirstNodeLost.class, (_, loss) -> {
            orphaned.add(loss.launch());
            ifOpen(loss.launch(), LaunchAgreements::firstNodeLost);
        });
        head.listen(Answers.class, (_, answers) -> ifOpen(answers.launch(), own -> own.received(answers)));
        head.listen(Decision.class, (_, decision) -> ifOpen(decision.launch(), own -> own.received(decision)));
        head.listen(
                RunEpilogs.class,
                (_, order) -> chain.runEpilogs(JobOutcome.of(order.kind(), order.status()), () -> {
                    node.removeFiles();
                    head.sendToHead(new EpilogsEnded());
                    // On the head the other end still listens.
                    if (router.self() != Router.HEAD) {
                        router.forget(LaunchChannel.prefixOf(first.hookChannel()));
                    }
                    over.run();
                }));
    }

    private void received(Proposal proposal) {
        LaunchAgreements own = agreements.get(proposal.launch());
        if (own != null) {
            own.received(proposal);
        } else if (unconcerned.remove(proposal.launch())) {
            head.sendToHead(new Answer(proposal.launch(), host, Map.of()));
        } else {
            early.put(proposal.launch(), proposal);
        }
    }

    private void ifOpen(int launch, Consumer<LaunchAgreements> action) {
        Optional.ofNullable(agreements.get(launch)).ifPresent(action);
    }

    private void fail(Failure failure) {
        failed.accept(failure);
    }

    /** Has the hooks change the ranks, once the prologs have passed on all their nodes. If a hook fails, the job is ended. */
    public void prepare(LaunchSpec launch, List<RankSpec> specs, Consumer<List<StartingRank>> prepared) {
        int[] neighbours =
                launch.namespace().map().ranksOn(launch.nodeOf(head.raw().self()));
        List<StartingRank> ranks = new ArrayList<>();
        specs.forEach(spec -> ranks.add(new StartingRank(spec, launch.namespace(), neighbours)));
        Runnable start = () -> agree(launch, agreed -> chain.prepare(ranks, agreed, () -> prepared.accept(ranks)));
        if (released.remove(launch.id())) {
            start.run();
        } else {
            held.put(launch.id(), start);
        }
    }

    /** Returns the odls that starts the launch's ranks. The given one must be fit for any number of launches. */
    public Odls around(LaunchSpec launch, Odls odls) {
        return (launchNode, conditions, ranks, listener) -> {
            List<LocalRanks> started = new ArrayList<>();
            Odls outermost = (on, given, some, theirListener) -> {
                started.add(odls.launch(on, given, some, theirListener));
                return started.getLast();
            };
            try {
                for (BiFunction<HookedLaunch, Odls, Odls> around :
                        chain.aroundOdls().reversed()) {
                    outermost = around.apply(factsOf(launch), outermost);
                }
                return outermost.launch(launchNode, conditions, ranks, listener);
            } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
                if (started.isEmpty()) {
                    throw e;
                }
                // The caller must get the ranks that are running, so that it can end them.
                launchNode.loop().post(() -> {
                    throw e;
                });
                return started.getFirst();
            }
        };
    }

    private HookedLaunch factsOf(LaunchSpec launch) {
        Consumer<String> warnings = text -> node.loop().post(() -> head.sendToHead(new HookWarning(text)));
        return new LaunchFacts(launch, maxRestarts, warnings);
    }

    private void agree(LaunchSpec launch, Consumer<Map<String, HookChain.Agreed>> settled) {
        Map<String, Agreement> opened = chain.openAgreements(factsOf(launch));
        Proposal proposal = early.remove(launch.id());
        if (opened.isEmpty()) {
            unconcerned.add(launch.id());
            Optional.ofNullable(proposal).ifPresent(this::received);
            settled.accept(Map.of());
        } else {
            LaunchAgreements own = new LaunchAgreements(node, chain, head, launch, opened, settled);
            agreements.put(launch.id(), own);
            if (orphaned.remove(launch.id())) {
                own.firstNodeLost();
            } else {
                own.begin(proposal, why -> fail(OtherFailure.on(host, why)));
            }
        }
    }

    /** The launch's ranks here are gone, or will never start. */
    public void ranksGone(int launch) {
        held.remove(launch);
        early.remove(launch);
        Optional.ofNullable(agreements.remove(launch)).ifPresent(LaunchAgreements::close);
    }

    /** The daemon is ending, and its ranks are gone. It runs the epilogs itself, and keeps their failures from the head. */
    public void abandon(Consumer<Failure> failures, Runnable ended) {
        failed = failures;
        chain.runEpilogs(JobOutcome.LOST, ended);
    }
}
