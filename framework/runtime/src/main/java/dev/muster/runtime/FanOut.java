package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The head's commands to a launch's daemons, with one result from each. A command goes down the tree. When the results stop
 * coming, those who have not answered are asked directly and all at once, so that any number of dead or silent relays
 * cost about one timeout.
 */
final class FanOut {
    /** The timeout is this many checks with no new result. The direct attempt follows the first. */
    private static final int QUIET_CHECKS = 4;

    /** What the head knows of the daemons. */
    interface Roster {
        Ranges daemons();

        /** Whether it was lost, or hangs on one that was. */
        boolean isGone(int daemon);

        /** Whether it is gone only through another's loss, and so may still hear a command. */
        boolean isOrphan(int daemon);
    }

    private final Loop loop;
    private final Channel channel;
    private final Roster roster;
    private final Map<Integer, Command> underWay = new TreeMap<>();
    private int nextId;

    FanOut(Loop loop, Channel channel, Roster roster) {
        this.loop = loop;
        this.channel = channel;
        this.roster = roster;
        channel.listen(Tags.RESULT, (daemon, message) -> {
            Command command = underWay.get(message.integer());
            if (command != null) {
                command.answered(daemon, message.rest());
            }
        });
    }

    /** On any daemon: carries out each command with this tag once, however often and by whichever way it comes. */
    static void obey(Channel channel, String tag, Function<WireReader, Bytes> action) {
        BitSet obeyed = new BitSet();
        Map<Integer, Bytes> lastResult = new HashMap<>();
        channel.listen(tag, (head, message) -> {
            int id = message.integer();
            boolean direct = message.flag();
            if (!obeyed.get(id)) {
                obeyed.set(id);
                lastResult.clear();
                lastResult.put(id, action.apply(message));
            }
            Bytes result = new WireWriter()
                    .number(id)
                    .rest(lastResult.getOrDefault(id, Bytes.EMPTY))
                    .toBytes();
            if (direct) {
                channel.sendDirect(head, Tags.RESULT, Lane.CONTROL, result);
            } else {
                channel.send(head, Tags.RESULT, Lane.CONTROL, result);
            }
        });
    }

    /**
     * Sends a command. A daemon keeps only a tag's last result, so commands whose results matter go one at a time.
     *
     * @param done gets the result of each daemon that answered
     */
    void send(String tag, Bytes arguments, Duration timeout, Consumer<Map<Integer, Bytes>> done) {
        Command command = new Command(nextId++, tag, arguments, timeout, done);
        underWay.put(command.id, command);
        channel.broadcast(tag, Lane.CONTROL, command.message(false));
        for (int daemon : roster.daemons().toArray()) {
            if (roster.isOrphan(daemon)) {
                channel.sendDirect(daemon, tag, Lane.CONTROL, command.message(true));
            }
        }
    }

    /** Stops waiting for daemons that have gone. */
    void review() {
        List.copyOf(underWay.values()).forEach(Command::finishIfComplete);
    }

    private final class Command {
        final int id;
        private final String tag;
        private final Bytes arguments;
        private final Duration interval;
        private final Consumer<Map<Integer, Bytes>> done;
        private final Map<Integer, Bytes> results = new HashMap<>();
        private final RollCall heard = new RollCall(roster);
        private int resultsAtLastCheck;
        private int quietChecks;
        private Loop.Timer nextCheck;

        Command(int id, String tag, Bytes arguments, Duration timeout, Consumer<Map<Integer, Bytes>> done) {
            this.id = id;
            this.tag = tag;
            this.arguments = arguments;
            this.interval = Durations.part(timeout, QUIET_CHECKS + 1);
            this.done = done;
            nextCheck = loop.after(interval, this::check);
        }

        Bytes message(boolean direct) {
            return new WireWriter().number(id).flag(direct).rest(arguments).toBytes();
        }

        void answered(int daemon, Bytes result) {
            results.putIfAbsent(daemon, result);
            heard.heard(daemon);
            finishIfComplete();
        }

        void finishIfComplete() {
            if (heard.isComplete()) {
                finish();
            }
        }

        private void check() {
            boolean quiet = results.size() == resultsAtLastCheck;
            resultsAtLastCheck = results.size();
            if (quiet && ++quietChecks == 1) {
                for (int daemon : heard.missing()) {
                    channel.sendDirect(daemon, tag, Lane.CONTROL, message(true));
                }
            }
            if (quietChecks == QUIET_CHECKS) {
                finish();
            } else {
                nextCheck = loop.after(interval, this::check);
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
