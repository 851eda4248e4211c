package dev.muster.runtime.hooks;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;

/**
 * The head's part in the hooks' agreements. It passes the messages between a launch's first node and its others, since it
 * alone knows which of them are lost. Each message has one value for each hook, by the hook's name.
 */
final class AgreementRelay {
    // To the head.

    record Propose(int launch, Map<String, Bytes> values) {}

    record Answer(int launch, String host, Map<String, Bytes> values) {}

    record Decide(int launch, Map<String, Bytes> values) {}

    // From the head.

    record Proposal(int launch, Map<String, Bytes> values) {}

    record Answers(int launch, List<Answer> all) {}

    record Decision(int launch, Map<String, Bytes> values) {}

    record FirstNodeLost(int launch) {}

    private record Parties(int first, Ranges others) {}

    private record Round(int first, Set<Integer> awaited, Map<Integer, Answer> answers) {}

    private final BiConsumer<Ranges, Record> tell;
    private final IntPredicate isLost;
    private final Map<Integer, Round> rounds = new HashMap<>();
    /** The launches on several nodes for which no decision has come. */
    private final Map<Integer, Parties> undecided = new TreeMap<>();

    AgreementRelay(TypedMessenger daemons, BiConsumer<Ranges, Record> tell, IntPredicate isLost) {
        this.tell = tell;
        this.isLost = isLost;
        daemons.listen(Propose.class, this::proposed);
        daemons.listen(Answer.class, this::answered);
        daemons.listen(Decide.class, (_, message) -> {
            Parties parties = undecided.remove(message.launch);
            if (parties != null) {
                tell.accept(Ranges.of(living(parties.others)), new Decision(message.launch, message.values));
            }
        });
    }

    /** {@code daemons} are those that have ranks in the launch. */
    void launched(LaunchSpec launch, Ranges daemons) {
        int first = launch.daemonOf(launch.ranks().get(0));
        if (daemons.size() > 1) {
            undecided.put(launch.id(), new Parties(first, daemons.without(Ranges.of(first))));
        }
    }

    private Set<Integer> living(Ranges daemons) {
        Set<Integer> living = new HashSet<>();
        for (int daemon : daemons.toArray()) {
            if (!isLost.test(daemon)) {
                living.add(daemon);
            }
        }
        return living;
    }

    private void proposed(int first, Propose message) {
        Parties parties = undecided.get(message.launch);
        if (parties == null) {
            return;
        }
        Set<Integer> others = living(parties.others);
        rounds.put(message.launch, new Round(first, others, new TreeMap<>()));
        tell.accept(Ranges.of(others), new Proposal(message.launch, message.values));
        review(message.launch);
    }

    private void answered(int daemon, Answer answer) {
        Round round = rounds.get(answer.launch);
        if (round != null && round.awaited.remove(daemon)) {
            round.answers.put(daemon, answer);
            review(answer.launch);
        }
    }

    /** Stops waiting for daemons that are lost. */
    void lost(List<Integer> daemons) {
        undecided.entrySet().removeIf(launch -> {
            boolean orphaned = daemons.contains(launch.getValue().first);
            if (orphaned) {
                rounds.remove(launch.getKey());
                tell.accept(Ranges.of(living(launch.getValue().others)), new FirstNodeLost(launch.getKey()));
            }
            return orphaned;
        });
        for (Round round : rounds.values()) {
            daemons.forEach(round.awaited::remove);
        }
        List.copyOf(rounds.keySet()).forEach(this::review);
    }

    private void review(int launch) {
        Round round = rounds.get(launch);
        if (round != null && round.awaited.isEmpty()) {
            rounds.remove(launch);
            if (!isLost.test(round.first)) {
                tell.accept(Ranges.of(round.first), new Answers(launch, List.copyOf(round.answers.values())));
            }
        }
    }
}
