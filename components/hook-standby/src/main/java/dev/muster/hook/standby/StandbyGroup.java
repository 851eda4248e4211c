package dev.muster.hook.standby;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.odls.Conditions;
import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankStreams;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The standbys for the ranks of one launch on one node. The odls starts them as it does ranks, and nothing reads their output
 * until a launch takes them over. It takes all or none, since the job waits for its slowest rank anyway.
 */
final class StandbyGroup implements LocalRanks.Listener {
    /** One that is still importing is ahead of a new process, so it is worth a wait. */
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(10);

    private static final int LONGEST_LINE = 4096;

    private record Standby(int pid, RankStreams streams) {}

    private final Node node;
    private final List<StandbySpec> specs;
    private final Consumer<String> warn;
    private final Map<Integer, Standby> standbys = new HashMap<>();
    private final Set<Integer> confirmed = new HashSet<>();

    private @Nullable LocalRanks processes;
    /** Hands an event to the launch that has taken over. */
    private @Nullable Consumer<Consumer<LocalRanks.Listener>> forward;
    /** Why they are of no use, until the user has been told. */
    private @Nullable String problem;

    private @Nullable Runnable checked;
    private Loop.Timer answersDue = Loop.Timer.NONE;
    private boolean discarded;
    private boolean gone;
    private Runnable whenGone = () -> {};

    StandbyGroup(Node node, List<StandbySpec> specs, Consumer<String> warn) {
        this.node = node;
        this.specs = specs;
        this.warn = warn;
    }

    void start(Odls odls, Conditions conditions, List<String> packages) {
        try {
            processes = odls.launch(
                    node,
                    conditions,
                    specs.stream().map(spec -> spec.standby(packages)).toList(),
                    this);
        } catch (Refusal e) {
            giveUp(e.getMessage());
            report();
        }
    }

    /** Asks each standby whether it is ready and its files are as it read them, and calls back when that is known. */
    void check(Runnable callback) {
        answered();
        if (discarded || processes == null) {
            callback.run();
            return;
        }
        checked = callback;
        confirmed.clear();
        answersDue = node.loop()
                .after(ANSWER_LIMIT, () -> giveUp("a standby was not ready within " + ANSWER_LIMIT.toSeconds() + " s"));
        standbys.values().forEach(standby -> standby.streams.pmi().write(StandbyScript.CHECK));
    }

    private void answered() {
        answersDue.cancel();
        if (checked != null) {
            checked.run();
            checked = null;
        }
    }

    /** Makes them the ranks of a launch, whose loop and listener these are. If they cannot be, it ends them and returns null. */
    @Nullable
    LocalRanks takeOver(List<StandbySpec> ranks, Loop loop, LocalRanks.Listener listener) {
        if (processes == null) {
            giveUp("the standbys had not started yet (see hook_standby_delay)");
        } else if (ranks.size() != specs.size()) {
            giveUp("the number of ranks that start on a node has changed");
        }
        for (int i = 0; i < specs.size() && !discarded; i++) {
            specs.get(i).differenceFrom(ranks.get(i)).ifPresent(this::giveUp);
        }
        if (confirmed.size() < specs.size()) {
            giveUp("a standby was not ready");
        }
        if (discarded) {
            report();
            return null;
        }
        forward = event -> loop.post(() -> event.accept(listener));
        for (StandbySpec rank : ranks) {
            Standby standby = Objects.requireNonNull(standbys.remove(rank.rank()));
            standby.streams.pmi().onReadable(null);
            standby.streams.pmi().write(StandbyScript.run(rank.launchVariables()));
            forward.accept(launch -> launch.started(rank.rank(), standby.pid, standby.streams));
        }
        return processes;
    }

    /** Whether nothing is left for {@link #end} to wait for. */
    boolean isOver() {
        return gone || forward != null || processes == null;
    }

    void end(Runnable callback) {
        if (isOver()) {
            callback.run();
        } else {
            whenGone = callback;
            discard();
        }
    }

    private void giveUp(String why) {
        if (!discarded) {
            problem = why;
            discard();
        }
    }

    private void report() {
        if (problem != null) {
            warn.accept("a restart starts Python anew, since " + problem);
            problem = null;
        }
    }

    private void discard() {
        discarded = true;
        if (processes != null && !gone) {
            processes.end(Duration.ZERO, Duration.ZERO);
        }
        standbys.values().forEach(standby -> close(standby.streams));
        standbys.clear();
        answered();
    }

    private static void close(RankStreams streams) {
        Stream.of(streams.input(), streams.output(), streams.errors(), streams.pmi())
                .filter(Objects::nonNull)
                .forEach(Conduit::close);
    }

    @Override
    public void started(int rank, int pid, RankStreams streams) {
        if (discarded) {
            close(streams);
            return;
        }
        standbys.put(rank, new Standby(pid, streams));
        StringBuilder unread = new StringBuilder();
        streams.pmi().onReadable(() -> read(rank, streams.pmi(), unread));
        if (checked != null) {
            streams.pmi().write(StandbyScript.CHECK);
        }
    }

    private void read(int rank, Conduit socket, StringBuilder unread) {
        unread.append(Objects.requireNonNullElse(socket.read(), Bytes.EMPTY).toLatin1());
        for (int end = unread.indexOf("\n"); end >= 0 && !discarded; end = unread.indexOf("\n")) {
            String[] words = Bytes.latin1(unread.substring(0, end)).toString().split(" ", 2);
            unread.delete(0, end + 1);
            if (words[0].equals("ready")) {
                confirmed.add(rank);
            } else if (words[0].equals("warn") && words.length == 2) {
                warn.accept(words[1]);
            } else {
                giveUp(words[0].equals("unfit") && words.length == 2 ? words[1] : "an import uses PMI");
                report();
            }
        }
        if (unread.length() > LONGEST_LINE) {
            giveUp("an import uses PMI");
        }
        if (confirmed.size() == specs.size()) {
            answered();
        }
    }

    @Override
    public void notStarted(int rank, int status, String reason) {
        giveUp("a standby could not start: " + reason);
    }

    /** The user hears of it only at a restart, since a signal that ends the whole job may reach the standbys first. */
    @Override
    public void exited(int rank, Exit exit) {
        if (forward == null) {
            giveUp("a standby " + exit.how());
        } else {
            forward.accept(launch -> launch.exited(rank, exit));
        }
    }

    @Override
    public void warn(String message) {
        if (forward != null) {
            forward.accept(launch -> launch.warn(message));
        }
    }

    @Override
    public void gone() {
        gone = true;
        if (forward == null) {
            whenGone.run();
        } else {
            forward.accept(LocalRanks.Listener::gone);
        }
    }
}
