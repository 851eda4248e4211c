package dev.muster.itests.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * One work, done in turns so that all meet the same noise. The first contender is the Muster that the target is for.
 *
 * @param limitInWarmUps a run also counts as hung when it has taken this many times as long as the slowest warm-up
 */
record Contest(
        String title,
        Target target,
        int defaultRounds,
        Duration limit,
        OptionalInt limitInWarmUps,
        List<Contender> contenders) {
    /** Unless the rounds are given, a peer that the target does not name stops once it has had this much time. */
    private static final double BYSTANDER_MS = 3000;

    Contest(String title, Target target, int defaultRounds, Duration limit, List<Contender> contenders) {
        this(title, target, defaultRounds, limit, OptionalInt.empty(), contenders);
    }

    interface Timer {
        Outcome time(Trial trial, Duration limit) throws IOException, InterruptedException;
    }

    void hold(OptionalInt rounds, Timer timer, Consumer<String> complaints) throws IOException, InterruptedException {
        double slowestMs = 0;
        for (Contender contender : contenders) {
            if (contender.warmUp.isPresent()) {
                Duration own = contender.limit.orElse(limit);
                Outcome outcome = timer.time(contender.warmUp.orElseThrow(), own);
                slowestMs = Math.max(slowestMs, outcome instanceof Outcome.Good run ? run.wholeMs() : limit.toMillis());
                if (!(outcome instanceof Outcome.Good)) {
                    count(contender, outcome, " in the warm-up", own, complaints);
                }
            }
        }
        Duration allowed = limitInWarmUps.isEmpty()
                ? limit
                : Duration.ofMillis(Math.min(limit.toMillis(), Math.round(limitInWarmUps.getAsInt() * slowestMs)));
        List<Contender> order = new ArrayList<>(contenders);
        for (int round = 0; round < rounds.orElse(defaultRounds); round++) {
            for (Contender contender : order) {
                if (!contender.isDropped() && (rounds.isPresent() || !hasHadEnough(contender))) {
                    Duration own = contender.limit.orElse(allowed);
                    count(contender, timer.time(contender.timed, own), "", own, complaints);
                }
            }
            Collections.rotate(order, -1);
        }
    }

    /** Pairs each contender that runs this installation with its twin in the same contest of another installation. */
    List<Contest> against(Contest twin, Setup setup) {
        String name = "the other installation";
        List<Contest> pairs = new ArrayList<>();
        for (int i = 0; i < contenders.size(); i++) {
            Contender ours = contenders.get(i);
            Contender theirs = twin.contenders.get(i);
            if (setup.isUsedBy(ours.timed)) {
                List<Contender> pair = List.of(ours, new Contender(name, theirs.warmUp, theirs.timed));
                pairs.add(new Contest(title, new Target.Ratio(1.1, name), defaultRounds, limit, limitInWarmUps, pair));
            }
        }
        return pairs;
    }

    /** Keeps only Muster and the peer that the target names. */
    Contest withoutBystanders() {
        List<Contender> pair = List.of(muster(), peer().orElseThrow());
        return new Contest(title, target, defaultRounds, limit, limitInWarmUps, pair);
    }

    Contender muster() {
        return contenders.getFirst();
    }

    Optional<Contender> peer() {
        return target.peerAmong(contenders.subList(1, contenders.size()));
    }

    String verdict() {
        double peerMs = peer().map(Contender::medianMs).orElse(Double.NaN);
        if (muster().failures() > 0) {
            return "missed: failed runs";
        }
        if (contenders.size() > 1 && Double.isNaN(peerMs)) {
            return "unknown: the peer has no time";
        }
        return Table.verdict(target.isMet(muster(), peerMs));
    }

    private boolean hasHadEnough(Contender contender) {
        boolean judged = contender.equals(muster())
                || contender.name.startsWith(Launcher.MUSTER.title)
                || peer().equals(Optional.of(contender));
        return !judged && (contender.totalMs() > BYSTANDER_MS || contender.failures() > 1);
    }

    private void count(
            Contender contender, Outcome outcome, String when, Duration allowed, Consumer<String> complaints) {
        contender.count(outcome);
        String who = title + ": " + contender.name;
        if (outcome instanceof Outcome.Wrong wrong) {
            complaints.accept(who + " failed" + when + ": " + wrong.why());
        } else if (outcome instanceof Outcome.Hung) {
            complaints.accept(who + " hung" + when + ": no end in " + allowed.toSeconds() + " s");
        }
    }
}
