package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.OperationFacts;
import dev.muster.grpcomm.Progress;
import dev.muster.grpcomm.shared.Bidding;
import dev.muster.mca.ComponentInfo;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Team;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collectives. Each kind of operation among each set of ranks has a team of its own, so no outsider relays it. */
final class Teams {
    enum Kind {
        BARRIER,
        ALLGATHER,
        FENCE
    }

    private static final String BROKEN = "client.team.broken";

    private record Request(Bytes contribution, Call<List<Bytes>> call) {}

    /** A team's operations, of which the first is under way. */
    private static final class Series {
        final Deque<Request> requests = new ArrayDeque<>();

        @Nullable
        Collectives collectives;

        Ranges members = Ranges.NONE;
        long finished;

        /** The first operation that a rank which has closed did not take part in. */
        long brokenFrom = Long.MAX_VALUE;

        int brokenBy;
    }

    private final Session session;
    private final List<ComponentInfo> allowed;
    private final Map<String, Series> all = new HashMap<>();
    private final Map<String, Series> busy = new HashMap<>();
    private boolean reviewPosted;

    Teams(Session session) {
        this.session = session;
        allowed = RankSettings.grpcomms(session.selector);
        session.router.listen(BROKEN, (_, in) -> noteBreak(series(in.text()), in.number(), in.integer()));
        session.watch(this::review);
    }

    void allgather(Kind kind, Ranges members, Bytes contribution, Call<List<Bytes>> call) {
        String name = "client." + kind + "." + members + "/";
        Series series = series(name);
        series.members = members;
        MusterException problem = hopeless(series);
        if (problem != null) {
            call.fail(problem);
            return;
        }
        series.requests.add(new Request(contribution, call));
        if (busy.put(name, series) == null) {
            if (series.collectives == null) {
                series.collectives = open(name, members, kind);
            }
            begin(name, series);
        }
    }

    /** Looks, after what is posted already, for operations that can no longer end. */
    void review() {
        if (reviewPosted || busy.isEmpty() || (session.departures.isEmpty() && session.unusable() == null)) {
            return;
        }
        reviewPosted = true;
        session.loop.post(() -> {
            reviewPosted = false;
            Map.copyOf(busy).forEach(this::review);
        });
    }

    private void review(String name, Series series) {
        findBreak(name, series);
        MusterException problem = hopeless(series);
        if (problem != null) {
            series.requests.forEach(request -> request.call.fail(problem));
            series.requests.clear();
            busy.remove(name);
        }
    }

    /** A member may close as soon as its own part is done. Only one that is still awaited has left too early. */
    private void findBreak(String name, Series series) {
        for (Progress progress : requireNonNull(series.collectives).progress()) {
            for (int position : progress.awaited().toArray()) {
                RankGoneException gone = session.departures.of(series.members.get(position));
                if (gone != null && gone.hasClosed() && progress.sequence() < series.brokenFrom) {
                    noteBreak(series, progress.sequence(), gone.rank());
                    Bytes notice = new WireWriter()
                            .text(name)
                            .number(progress.sequence())
                            .number(gone.rank())
                            .toBytes();
                    for (int member : series.members.toArray()) {
                        if (session.departures.isThere(member)) {
                            session.router.sendDirect(member, BROKEN, Lane.CONTROL, notice);
                        }
                    }
                }
            }
        }
    }

    private void noteBreak(Series series, long operation, int rank) {
        if (operation < series.brokenFrom) {
            series.brokenFrom = operation;
            series.brokenBy = rank;
            session.loop.post(() -> Map.copyOf(busy).forEach(this::review));
        }
    }

    private @Nullable MusterException hopeless(Series series) {
        if (session.unusable() != null) {
            return session.unusable();
        }
        if (series.finished >= series.brokenFrom) {
            String who = session.describe(Ranges.of(series.brokenBy));
            return new RankGoneException(who + " has closed without taking part", series.brokenBy, true);
        }
        return session.departures.deathAmong(series.members);
    }

    private void begin(String name, Series series) {
        Request request = series.requests.getFirst();
        Group group = new Group("ranks", Ranges.below(series.members.size()));
        requireNonNull(series.collectives).allgather(group, request.contribution, result -> {
            request.call.succeed(result);
            series.finished++;
            series.requests.poll();
            if (series.requests.isEmpty()) {
                busy.remove(name);
            } else {
                begin(name, series);
            }
        });
        if (series.finished >= series.brokenFrom) {
            session.loop.post(() -> review(name, series));
        }
        review();
    }

    private Collectives open(String name, Ranges members, Kind kind) {
        ComponentInfo winner = Bidding.winner(
                allowed,
                candidate -> session.selector.load(RankSettings.GRPCOMM, candidate),
                session.node,
                kind == Kind.BARRIER
                        ? OperationFacts.barrier(members.size())
                        : OperationFacts.allgather(members.size()));
        Team team = new Team(session.router, name, members, session.routed.open(session.node, members.size()));
        return session.selector.use(RankSettings.GRPCOMM, winner).open(session.node, team);
    }

    private Series series(String name) {
        return all.computeIfAbsent(name, _ -> new Series());
    }
}
