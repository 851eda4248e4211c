package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Durations;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;

/**
 * The head's commands to a launch's daemons, with one result from each. A command goes down the tree. When the results stop
 * coming, those who have not answered are asked directly and all at once, so that any number of dead or silent relays
 * cost about one timeout.
 */
public final class FanOut {
    /** The timeout is this many checks with no new result. The direct attempt follows the first. */
    private static final int QUIET_CHECKS = 4;

    /** It goes before each command. {@code direct} asks for the result to come back the same way. */
    private record CommandHeader(int id, boolean direct) {}

    private record CommandResult(int id, Bytes result) {}

    private final LaunchChannel channel;
    private final IntPredicate isLost;
    private final Map<Integer, Command> underWay = new TreeMap<>();
    private int nextId;

    public FanOut(LaunchChannel channel, IntPredicate isLost) {
        this.channel = channel;
        this.isLost = isLost;
        channel.typed().listen(CommandResult.class, (daemon, message) -> {
            Command command = underWay.get(message.id);
            if (command != null) {
                command.answered(daemon, message.result);
            }
        });
    }

    /** On any daemon: carries out each command of this type once, however often and by whichever way it comes. */
    public static <M extends Record> void obey(LaunchChannel channel, Class<M> type, Function<M, Bytes> action) {
        BitSet obeyed = new BitSet();
        Map<Integer, Bytes> lastResult = new HashMap<>();
        channel.listen(TypedMessenger.tag(type), (head, in) -> {
            CommandHeader header = RecordCodec.read(CommandHeader.class, in);
            if (!obeyed.get(header.id)) {
                obeyed.set(header.id);
                lastResult.clear();
                lastResult.put(header.id, action.apply(RecordCodec.read(type, in)));
            }
            CommandResult result = new CommandResult(header.id, lastResult.getOrDefault(header.id, Bytes.EMPTY));
            if (header.direct) {
                channel.typed().sendDirect(head, result);
            } else {
                channel.typed().send(head, result);
            }
        });
    }

    /**
     * Sends a command. A daemon keeps only the last result of each type, so commands whose results matter go one at a time.
     *
     * @param done gets the result of each daemon that answered
     */
    public void send(Record body, Duration timeout, Consumer<Map<Integer, Bytes>> done) {
        Command command = new Command(nextId++, body, timeout, done);
        underWay.put(command.id, command);
        channel.broadcast(command.tag(), Lane.CONTROL, command.encode(false));
    }

    /** Stops waiting for daemons that are lost. */
    public void review() {
        List.copyOf(underWay.values()).forEach(Command::finishIfComplete);
    }

    private final class Command {
        final int id;
        private final Record body;
        private final Duration interval;
        private final Consumer<Map<Integer, Bytes>> done;
        private final Map<Integer, Bytes> results = new HashMap<>();
        private final ReplyTracker replies = new ReplyTracker(channel.daemons(), isLost);
        private int resultsAtLastCheck;
        private int quietChecks;
        private Loop.Timer nextCheck;

        Command(int id, Record body, Duration timeout, Consumer<Map<Integer, Bytes>> done) {
            this.id = id;
            this.body = body;
            this.interval = Durations.part(timeout, QUIET_CHECKS + 1);
            this.done = done;
            nextCheck = channel.loop().after(interval, this::check);
        }

        String tag() {
            return TypedMessenger.tag(body.getClass());
        }

        Bytes encode(boolean direct) {
            return RecordCodec.encode(new CommandHeader(id, direct)).concat(RecordCodec.encode(body));
        }

        void answered(int daemon, Bytes result) {
            results.putIfAbsent(daemon, result);
            replies.heard(daemon);
            finishIfComplete();
        }

        void finishIfComplete() {
            if (replies.isComplete()) {
                finish();
            }
        }

        private void check() {
            boolean quiet = results.size() == resultsAtLastCheck;
            resultsAtLastCheck = results.size();
            if (quiet && ++quietChecks == 1) {
                for (int daemon : replies.missing()) {
                    channel.sendDirect(daemon, tag(), Lane.CONTROL, encode(true));
                }
            }
            if (quietChecks == QUIET_CHECKS) {
                finish();
            } else {
                nextCheck = channel.loop().after(interval, this::check);
            }
        }

        private void finish() {
            if (underWay.remove(id) != null) {
                nextCheck.cancel();
                done.accept(results);
            }
        }
    }
}
