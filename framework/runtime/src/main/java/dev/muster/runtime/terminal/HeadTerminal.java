package dev.muster.runtime.terminal;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.TerminalAccess;
import dev.muster.runtime.terminal.TerminalMessages.KeysForRank;
import dev.muster.runtime.terminal.TerminalMessages.KeysTaken;
import dev.muster.runtime.terminal.TerminalMessages.SizeForRank;
import dev.muster.runtime.terminal.TerminalMessages.TerminalClosed;
import dev.muster.runtime.terminal.TerminalMessages.TerminalOpened;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The head's side of {@code --tty}. The rank has the terminal only while it runs, so Ctrl-C ends the job as usual before that, between
 * restarts, and afterwards.
 */
public final class HeadTerminal {
    /** The keyboard is always read, so that the job can always be ended. Keys beyond this are dropped. */
    static final int MAX_WAITING_BYTES = 1 << 20;

    /** A hang-up usually brings SIGHUP too, which as a second reason to end would cost the ranks their grace. */
    static final Duration TIME_FOR_SIGHUP = Duration.ofSeconds(1);

    private static final int HUNG_UP = 129;
    private static final int CTRL_C = 130;

    private final Loop loop;
    private final int rank;
    private final TerminalAccess access;
    private final Consumer<String> say;
    private final BiConsumer<Integer, String> interrupt;
    private final BooleanSupplier isInterrupted;
    private @Nullable Turn newest;

    /** {@code interrupt} ends the job with a status and a reason. */
    public HeadTerminal(
            Loop loop,
            int rank,
            TerminalAccess access,
            Consumer<String> say,
            BiConsumer<Integer, String> interrupt,
            BooleanSupplier isInterrupted) {
        this.loop = loop;
        this.rank = rank;
        this.access = access;
        this.say = say;
        this.interrupt = interrupt;
        this.isInterrupted = isInterrupted;
    }

    /** Follows a launch that starts the rank under that daemon. */
    public void follow(TypedMessenger channel, int daemon, String host) {
        release();
        Turn turn = new Turn(channel, daemon);
        newest = turn;
        channel.listen(TerminalOpened.class, (_, _) -> turn.begin(host));
        channel.listen(TerminalClosed.class, (_, _) -> {
            turn.endJobIfLost();
            turn.end();
        });
        channel.listen(KeysTaken.class, (_, taken) -> turn.waitingBytes -= taken.count());
    }

    public void lost(int daemon) {
        if (newest != null && newest.daemon == daemon) {
            release();
        }
    }

    public void release() {
        if (newest != null) {
            newest.end();
        }
    }

    /** One life of the rank. */
    private final class Turn implements TerminalAccess.Listener {
        private final TypedMessenger channel;
        private final int daemon;
        private final EscapeKeys escape = new EscapeKeys();
        private int waitingBytes;
        private boolean begun;
        private boolean over;
        private boolean dropping;
        private @Nullable String whyLost;

        Turn(TypedMessenger channel, int daemon) {
            this.channel = channel;
            this.daemon = daemon;
        }

        void begin(String host) {
            if (!over) {
                begun = true;
                say.accept("rank " + rank + " on " + host + " has the terminal; " + EscapeKeys.NAME + " ends the job");
                access.take(this);
            }
        }

        void end() {
            if (begun && !over) {
                access.release();
            }
            over = true;
        }

        @Override
        public void typed(Bytes keys) {
            escape.sort(keys, this::forward, () -> interrupt.accept(CTRL_C, "the job was ended by " + EscapeKeys.NAME));
        }

        private void forward(Bytes keys) {
            if (over) {
                return;
            }
            dropping &= waitingBytes > 0;
            if (!dropping && waitingBytes + keys.length() <= MAX_WAITING_BYTES) {
                waitingBytes += keys.length();
                channel.send(daemon, new KeysForRank(keys));
            } else if (!dropping) {
                dropping = true;
                say.accept("rank " + rank + " has yet to read " + (MAX_WAITING_BYTES >> 20)
                        + " MiB from the terminal, so keys are dropped until it has; " + EscapeKeys.NAME
                        + " ends the job");
            }
        }

        @Override
        public void resized(int size) {
            if (!over) {
                channel.send(daemon, new SizeForRank(size));
            }
        }

        @Override
        public void lost(String why) {
            whyLost = why;
            loop.after(TIME_FOR_SIGHUP, this::endJobIfLost);
        }

        /** A rank that exits in the time for SIGHUP has lost its output, so its job must not succeed either. */
        void endJobIfLost() {
            if (whyLost != null && !over && !isInterrupted.getAsBoolean()) {
                interrupt.accept(HUNG_UP, whyLost);
            }
        }
    }
}
