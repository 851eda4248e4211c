package dev.muster.server.terminal;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.posix.Terminals;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.AtExit;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.terminal.RawTerminal;
import dev.muster.posix.terminal.TerminalModes;
import dev.muster.runtime.TerminalAccess;

/** The terminal of a plain run, which is this process's. */
public final class OwnTerminal extends CallersTerminal {
    private final Loop loop;
    private final StandardStreams streams;
    private final RawTerminal terminal = new RawTerminal();
    private final Bytes modes = TerminalModes.of(0).map(TerminalModes::bytes).orElse(Bytes.EMPTY);

    private OwnTerminal(Loop loop, StandardStreams streams) {
        super(ThisProcess.id());
        this.loop = loop;
        this.streams = streams;
        streams.inTurn(() -> streams.shareScreenWith(terminal));
        AtExit.add(terminal::release);
    }

    /** Refuses unless this process has a terminal that it may take. */
    public static TerminalAccess of(Loop loop, StandardStreams streams) {
        return new OwnTerminal(loop, streams);
    }

    /** This and the modes come from the descriptor itself, since after su the terminal cannot be opened again. */
    @Override
    public int size() {
        return Terminals.size(0).orElse(0);
    }

    @Override
    public Bytes modes() {
        return modes;
    }

    @Override
    public void take(Listener listener) {
        streams.inTurn(() -> terminal.take(new RawTerminal.Listener() {
            @Override
            public void typed(Bytes keys) {
                loop.post(() -> listener.typed(keys));
            }

            @Override
            public void resized(int size) {
                loop.post(() -> listener.resized(size));
            }

            @Override
            public void lost(String why) {
                loop.post(() -> listener.lost(why));
            }
        }));
    }

    @Override
    public void show(Bytes data, Runnable written) {
        streams.inTurn(() -> terminal.show(data));
        streams.whenWritten(written);
    }

    @Override
    public void release() {
        streams.inTurn(terminal::release);
    }
}
