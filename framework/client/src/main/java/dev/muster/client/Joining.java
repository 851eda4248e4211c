package dev.muster.client;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.routed.shared.Router;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The barrier that ends a join, among ranks that start in any order. Each greets its parent again and again with the
 * ranks that it knows of, and is answered with those that the parent knows of. Word that all are there goes down the tree.
 */
final class Joining {
    private static final String GREETING = "client.join.greeting";
    private static final String ANSWER = "client.join.answer";
    private static final String GIVEN_UP = "client.join.given-up";
    private static final String REFUSED = "client.join.refused";
    private static final long FIRST_PAUSE_MS = 20;
    private static final long LONGEST_PAUSE_MS = 500;

    private final Session session;
    private final Router router;
    private final SharedSettings settings;
    private final Set<Integer> greeters = new TreeSet<>();
    private final Set<Integer> completeChildren = new HashSet<>();
    private Call<Boolean> joined = new Call<>();
    private Ranges present;
    private int childCount;
    private Loop.Timer next = Loop.Timer.NONE;
    private Loop.Timer deadline = Loop.Timer.NONE;
    private long pauseMs = FIRST_PAUSE_MS;
    private boolean answered;
    private String silence = "it does not answer";

    Joining(Session session, SharedSettings settings) {
        this.session = session;
        router = session.router;
        this.settings = settings;
        present = Ranges.of(session.rank());
        router.listen(GREETING, this::greeted);
        router.listen(ANSWER, (_, in) -> answered(in.flag(), Ranges.read(in)));
        router.listen(GIVEN_UP, (_, in) -> giveUp(in.text()));
        router.listen(REFUSED, (_, in) -> refuse(in.text()));
    }

    void start(Call<Boolean> call) {
        joined = call;
        childCount = router.routes().children(session.rank()).length;
        session.watch(() -> {
            MusterException problem = session.failure() != null ? session.failure() : session.departures.anyDeath();
            if (problem != null && end()) {
                joined.fail(problem);
            }
        });
        Duration limit = session.membership.joinDeadline();
        if (!limit.isZero()) {
            deadline = session.loop.after(limit, () -> giveUp(whoIsMissing(limit)));
        }
        report();
    }

    /** A neighbour in the tree that cannot be reached may not have started yet. */
    boolean absorbsLoss(int rank, String reason) {
        boolean parent = router.isParent(rank);
        if (joined.isSettled() || !(parent || greeters.remove(rank))) {
            return false;
        }
        if (parent) {
            answered = false;
            silence = reason;
        }
        completeChildren.remove(rank);
        router.meetAgain(rank);
        return true;
    }

    private void report() {
        boolean complete = completeChildren.size() == childCount;
        if (session.rank() > 0) {
            router.sendToNeighbour(parent(), GREETING, state(settings.write(new WireWriter()), complete));
            next.cancel();
            next = session.loop.after(Duration.ofMillis(pauseMs), this::report);
            pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
        } else if (complete) {
            finish();
        }
    }

    private void greeted(int child, WireReader in) {
        if (joined.isSettled()) {
            return;
        }
        greeters.add(child);
        Optional<String> conflict = settings.conflict(session.rank(), SharedSettings.read(in), child);
        if (conflict.isPresent()) {
            refuse(conflict.get());
            return;
        }
        boolean news = in.flag() && completeChildren.add(child);
        present = present.union(Ranges.read(in));
        router.sendToNeighbour(child, ANSWER, state(new WireWriter(), false));
        if (news && completeChildren.size() == childCount) {
            report();
        }
    }

    private void answered(boolean all, Ranges known) {
        answered = true;
        present = present.union(known);
        if (all) {
            finish();
        }
    }

    private void finish() {
        if (end()) {
            greeters.forEach(child -> router.sendToNeighbour(child, ANSWER, state(new WireWriter(), true)));
            joined.succeed(true);
        }
    }

    /** Unlike a rank that is missing, this is known only here, so it goes up the tree as well. */
    private void refuse(String problem) {
        if (session.rank() > 0 && !joined.isSettled()) {
            router.sendToNeighbour(
                    parent(), REFUSED, new WireWriter().text(problem).toBytes());
        }
        giveUp(problem);
    }

    private void giveUp(String problem) {
        if (end()) {
            greeters.forEach(child -> router.sendToNeighbour(
                    child, GIVEN_UP, new WireWriter().text(problem).toBytes()));
            joined.fail(new MusterException(problem));
        }
    }

    private boolean end() {
        next.cancel();
        deadline.cancel();
        return !joined.isSettled();
    }

    private String whoIsMissing(Duration limit) {
        String late = " did not join within " + limit.toMillis() / 1000.0 + " s";
        String remedy =
                "\nCheck that every rank is started, with the same job, key and ports, and can reach the others.";
        if (session.rank() > 0 && !answered) {
            return session.describe(Ranges.of(parent())) + late + ": " + silence + remedy;
        }
        List<Integer> missing = new ArrayList<>();
        for (int rank = 0; rank < session.size(); rank++) {
            if (!present.contains(rank)) {
                missing.add(rank);
            }
        }
        return (missing.isEmpty() ? "a rank that had started went away, and" : session.describe(Ranges.of(missing)))
                + late
                + remedy;
    }

    private int parent() {
        return router.routes().parent(session.rank());
    }

    private Bytes state(WireWriter out, boolean complete) {
        present.write(out.flag(complete));
        return out.toBytes();
    }
}
