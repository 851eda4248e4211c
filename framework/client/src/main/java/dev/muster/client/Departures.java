package dev.muster.client;

import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Router;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Who has closed and who has died. Every rank stays connected to its nearest remaining neighbours by number, so each
 * death is seen. News travels round that ring and along the tree, so it also reaches ranks that never spoke to the one
 * that went. A rank that closes first sees that its frames have arrived, and then that others hold all its news.
 */
final class Departures {
    private static final String NEWS = "client.news";
    private static final String NOTED = "client.noted";
    private static final Duration BATCH = Duration.ofMillis(5);

    /** The transport closes idle connections when it has too many, and would then notice nothing. */
    private static final Duration RECONNECT = Duration.ofSeconds(5);

    /** A stranger that cannot be reached may have closed, with the news still on its way. */
    private static final Duration BENEFIT_OF_DOUBT = Duration.ofSeconds(2);

    private final Session session;
    private final Router router;
    private final TreeMap<Integer, String> died = new TreeMap<>();
    private final BitSet unreachable = new BitSet();
    private Ranges closed = Ranges.NONE;

    /** Rises with each change. These say which one a peer has been sent, and has confirmed. */
    private long version = 1;

    private final Map<Integer, Long> told = new HashMap<>();
    private final Map<Integer, Long> confirmed = new HashMap<>();
    private boolean started;
    private boolean spreadDue;
    private @Nullable Call<Boolean> leaving;

    /** The version that every peer must confirm before the next step in leaving. */
    private long required;

    Departures(Session session) {
        this.session = session;
        router = session.router;
        router.listen(NEWS, this::heard);
        router.listen(NOTED, (from, in) -> {
            confirmed.put(from, in.number());
            continueLeaving();
        });
        session.watch(this::continueLeaving);
    }

    void start() {
        started = true;
        keepInTouch();
    }

    boolean isEmpty() {
        return closed.isEmpty() && died.isEmpty();
    }

    /** Null while the rank is there. */
    @Nullable
    RankGoneException of(int rank) {
        if (closed.contains(rank)) {
            return new RankGoneException(session.describe(Ranges.of(rank)) + " has closed", rank, true);
        }
        String reason = died.get(rank);
        return reason == null
                ? null
                : new RankGoneException(session.describe(Ranges.of(rank)) + " was lost: " + reason, rank, false);
    }

    @Nullable
    RankGoneException anyDeath() {
        return died.isEmpty() ? null : of(died.firstKey());
    }

    @Nullable
    RankGoneException deathAmong(Ranges ranks) {
        for (int rank : died.keySet()) {
            if (ranks.contains(rank)) {
                return of(rank);
            }
        }
        return null;
    }

    /** Why a receive from any rank should not wait: one has died, or all others have closed. */
    @Nullable
    RankGoneException ofAny() {
        if (closed.isEmpty() || closed.size() < session.size() - 1) {
            return anyDeath();
        }
        return new RankGoneException("all other ranks have closed: " + session.describe(closed), closed.get(0), true);
    }

    void linkLost(int rank, String reason) {
        unreachable.set(rank);
        // One that has spoken to this rank would have told it before closing.
        if (session.wire.hasHeard(rank)) {
            presumeDead(rank, reason);
        } else {
            session.loop.after(BENEFIT_OF_DOUBT, () -> presumeDead(rank, reason));
        }
        spreadSoon();
        continueLeaving();
    }

    /** The daemon's word. */
    void reported(Ranges ranks, String reason) {
        for (int rank : ranks.toArray()) {
            presumeDead(rank, reason);
        }
    }

    void leave(Call<Boolean> call) {
        leaving = call;
        // News goes behind all other frames, so its confirmation shows that they have arrived.
        required = ++version;
        continueLeaving();
    }

    private void presumeDead(int rank, String reason) {
        // Nobody says goodbye to a rank that has closed.
        if (!closed.contains(session.rank()) && noteDeath(rank, reason)) {
            changed();
        }
    }

    private boolean noteDeath(int rank, String reason) {
        return rank != session.rank() && !closed.contains(rank) && died.putIfAbsent(rank, reason) == null;
    }

    private void heard(int from, WireReader in) {
        router.sendDirect(
                from, NOTED, Lane.CONTROL, new WireWriter().number(in.number()).toBytes());
        Ranges all = closed.union(Ranges.read(in));
        boolean news = !all.equals(closed);
        closed = all;
        died.keySet().removeIf(all::contains);
        for (int left = in.integer(); left > 0; left--) {
            news |= noteDeath(in.integer(), in.text());
        }
        if (news) {
            changed();
        }
    }

    private void changed() {
        version++;
        spreadSoon();
        session.changed();
    }

    private void spreadSoon() {
        if (started && !spreadDue) {
            spreadDue = true;
            session.loop.after(BATCH, () -> {
                spreadDue = false;
                ringNeighbours().forEach(this::tell);
                if (session.rank() > 0) {
                    tell(router.routes().parent(session.rank()));
                }
                for (int child : router.routes().children(session.rank())) {
                    tell(child);
                }
            });
        }
    }

    private void keepInTouch() {
        for (int neighbour : ringNeighbours()) {
            // One that is stopped gets no pile of these.
            if (Objects.equals(told.get(neighbour), confirmed.get(neighbour))) {
                told.remove(neighbour);
                confirmed.remove(neighbour);
                tell(neighbour);
            }
        }
        session.loop.after(RECONNECT, this::keepInTouch);
    }

    private void continueLeaving() {
        Call<Boolean> call = leaving;
        if (call == null || call.isSettled()) {
            return;
        }
        boolean announced = closed.contains(session.rank());
        boolean done = true;
        for (int peer : session.wire.peers().stream().toArray()) {
            done &= hasConfirmed(peer, required);
        }
        if (announced) {
            for (int neighbour : ringNeighbours()) {
                done &= hasConfirmed(neighbour, version);
            }
        }
        if (session.failure() != null || (done && announced)) {
            call.succeed(true);
        } else if (done) {
            closed = closed.union(Ranges.of(session.rank()));
            required = ++version;
            continueLeaving();
        }
    }

    /** Asks the peer, if it has not. */
    private boolean hasConfirmed(int peer, long wanted) {
        if (!isThere(peer) || confirmed.getOrDefault(peer, 0L) >= wanted) {
            return true;
        }
        if (told.getOrDefault(peer, 0L) < wanted) {
            tell(peer);
        }
        return false;
    }

    private void tell(int peer) {
        if (isThere(peer) && told.getOrDefault(peer, 0L) < version) {
            told.put(peer, version);
            WireWriter out = new WireWriter().number(version);
            closed.write(out);
            out.list(died.entrySet(), (w, death) -> w.number(death.getKey()).text(death.getValue()));
            router.sendDirect(peer, NEWS, Lane.BULK, out.toBytes());
        }
    }

    boolean isThere(int rank) {
        return !unreachable.get(rank) && !closed.contains(rank) && !died.containsKey(rank);
    }

    private List<Integer> ringNeighbours() {
        List<Integer> neighbours = new ArrayList<>();
        for (int direction : new int[] {1, -1}) {
            for (int distance = 1; distance < session.size(); distance++) {
                int rank = Math.floorMod(session.rank() + direction * distance, session.size());
                if (isThere(rank)) {
                    neighbours.add(rank);
                    break;
                }
            }
        }
        return neighbours;
    }
}
