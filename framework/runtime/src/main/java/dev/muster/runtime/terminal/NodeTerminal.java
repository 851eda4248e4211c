package dev.muster.runtime.terminal;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankStreams;
import dev.muster.odls.RankTerminal;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.terminal.TerminalMessages.KeysForRank;
import dev.muster.runtime.terminal.TerminalMessages.KeysTaken;
import dev.muster.runtime.terminal.TerminalMessages.SizeForRank;
import dev.muster.runtime.terminal.TerminalMessages.TerminalClosed;
import dev.muster.runtime.terminal.TerminalMessages.TerminalOpened;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The daemon's side of {@code --tty}, on the node of the rank that has the terminal. */
public final class NodeTerminal implements RankTerminal {
    private final TypedMessenger channel;
    private final LaunchSpec.Streams wanted;

    /** The odls may set it on another thread. */
    private volatile @Nullable IntConsumer resize;

    private boolean given;

    public NodeTerminal(TypedMessenger channel, LaunchSpec.Streams wanted) {
        this.channel = channel;
        this.wanted = wanted;
    }

    @Override
    public int rank() {
        return wanted.terminalRank();
    }

    @Override
    public int size() {
        return wanted.terminalSize();
    }

    @Override
    public Bytes modes() {
        return wanted.terminalModes();
    }

    @Override
    public void onResize(IntConsumer setter) {
        resize = setter;
    }

    /** Returns an odls that gives the rank the terminal. A hook may launch in parts, or start the rank again as a standby. */
    public Odls around(Odls odls) {
        return (node, conditions, ranks, listener) -> {
            if (ranks.stream().noneMatch(spec -> spec.rank() == rank())) {
                return odls.launch(node, conditions, ranks, listener);
            }
            if (given) {
                throw new Refusal(
                        "rank " + rank() + " has the terminal, which a second process of it cannot share",
                        "Drop --tty, or the hook that starts that process.");
            }
            LocalRanks started = odls.withTerminal(this).launch(node, conditions, ranks, listener);
            given = true;
            return started;
        };
    }

    /** Call it before the loop reads the rank's output. It refuses if the odls has not kept its word. */
    public void opened(RankStreams streams) {
        Conduit keyboard = streams.input();
        IntConsumer setter = resize;
        if (keyboard == null || setter == null) {
            throw new Refusal(
                    "rank " + rank() + " was started without the terminal of --tty",
                    "Drop --tty, or the odls or hook component that starts the ranks in its own way.");
        }
        channel.listen(KeysForRank.class, (_, message) -> {
            int count = message.keys().length();
            keyboard.write(message.keys());
            keyboard.whenWritten(() -> channel.sendToHead(new KeysTaken(count)));
        });
        channel.listen(SizeForRank.class, (_, message) -> setter.accept(message.size()));
        channel.sendToHead(new TerminalOpened());
    }

    /** Call it when all of the rank's output has been sent. */
    public void closed() {
        channel.sendToHead(new TerminalClosed());
    }
}
