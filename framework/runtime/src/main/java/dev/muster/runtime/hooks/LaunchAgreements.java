package dev.muster.runtime.hooks;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.hook.shared.Agreement;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.hooks.AgreementRelay.Answer;
import dev.muster.runtime.hooks.AgreementRelay.Answers;
import dev.muster.runtime.hooks.AgreementRelay.Decide;
import dev.muster.runtime.hooks.AgreementRelay.Decision;
import dev.muster.runtime.hooks.AgreementRelay.Proposal;
import dev.muster.runtime.hooks.AgreementRelay.Propose;
import dev.muster.runtime.protocol.LaunchSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One node's part in the agreements of all hooks for one launch. */
final class LaunchAgreements {
    private interface Step {
        Bytes run(String hook, Agreement agreement) throws Exception;
    }

    private final Node node;
    private final HookChain chain;
    private final TypedMessenger head;
    private final LaunchSpec launch;
    private final Map<String, Agreement> agreements;
    private final Consumer<Map<String, HookChain.Agreed>> settled;
    private Loop.Timer deadline = Loop.Timer.NONE;
    private boolean stopped;

    LaunchAgreements(
            Node node,
            HookChain chain,
            TypedMessenger head,
            LaunchSpec launch,
            Map<String, Agreement> agreements,
            Consumer<Map<String, HookChain.Agreed>> settled) {
        this.node = node;
        this.chain = chain;
        this.head = head;
        this.launch = launch;
        this.agreements = agreements;
        this.settled = settled;
    }

    /** Takes the first step, which on most nodes is to wait. The proposal may have come already. */
    void begin(@Nullable Proposal early, Consumer<String> failed) {
        int lowest = launch.ranks().get(0);
        Duration limit = node.get(Frameworks.PROLOG_TIMEOUT);
        if (limit.isPositive()) {
            deadline = node.loop()
                    .after(
                            limit,
                            () -> failed.accept(String.join(" and ", agreements.keySet())
                                    + " waited in vain for the job's other nodes, of which the first is "
                                    + launch.namespace().hostOf(lowest)
                                    + "\nSee what holds them up, or give them more with --mca "
                                    + Frameworks.PROLOG_TIMEOUT.name() + " SECONDS."));
        }
        if (launch.daemonOf(lowest) == head.raw().self()) {
            each((_, agreement) -> agreement.propose(), this::proposed);
        } else if (early != null) {
            received(early);
        }
    }

    private void proposed(Map<String, Bytes> proposals) {
        if (isAlone()) {
            received(new Answers(launch.id(), List.of()));
        } else {
            head.sendToHead(new Propose(launch.id(), proposals));
        }
    }

    private boolean isAlone() {
        return launch.ranksOf(head.raw().self()).size() == launch.ranks().size();
    }

    void received(Proposal proposal) {
        String host = launch.namespace().nodes().get(launch.nodeOf(head.raw().self()));
        each(
                (hook, agreement) -> agreement.answer(valueOf(hook, proposal.values())),
                answers -> head.sendToHead(new Answer(launch.id(), host, answers)));
    }

    void received(Answers answers) {
        each(
                (hook, agreement) -> {
                    Map<String, Bytes> byHost = new LinkedHashMap<>();
                    for (Answer answer : answers.all()) {
                        if (answer.values().containsKey(hook)) {
                            byHost.put(answer.host(), answer.values().get(hook));
                        }
                    }
                    return agreement.decide(byHost);
                },
                decisions -> {
                    if (!isAlone()) {
                        head.sendToHead(new Decide(launch.id(), decisions));
                    }
                    received(new Decision(launch.id(), decisions));
                });
    }

    /** An answer that is under way is of no use any more. */
    void firstNodeLost() {
        stopSteps();
        Map<String, HookChain.Agreed> agreed = new HashMap<>();
        agreements.forEach((hook, agreement) -> agreed.put(hook, ranks -> agreement.firstNodeLost(List.copyOf(ranks))));
        settled.accept(agreed);
    }

    private void stopSteps() {
        stopped = true;
        deadline.cancel();
        chain.cancelIfUnwanted();
    }

    void received(Decision decision) {
        deadline.cancel();
        Map<String, HookChain.Agreed> agreed = new HashMap<>();
        agreements.forEach((hook, agreement) ->
                agreed.put(hook, ranks -> agreement.apply(valueOf(hook, decision.values()), List.copyOf(ranks))));
        settled.accept(agreed);
    }

    private static Bytes valueOf(String hook, Map<String, Bytes> values) {
        Bytes value = values.get(hook);
        if (value == null) {
            throw new IllegalStateException(hook + " takes no part in the agreement on the first node");
        }
        return value;
    }

    private void each(Step step, Consumer<Map<String, Bytes>> done) {
        Map<String, Bytes> results = new LinkedHashMap<>();
        agreements.forEach((hook, agreement) ->
                chain.runForLaunch(hook, () -> results.put(hook, step.run(hook, agreement)), () -> !stopped));
        chain.then(() -> {
            if (!stopped) {
                done.accept(results);
            }
        });
    }

    void close() {
        stopSteps();
        agreements.forEach((hook, agreement) -> chain.runCleanup(hook, agreement::close));
    }
}
