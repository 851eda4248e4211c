package dev.muster.server.terminal;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.dvm.ControlMessages.KeysTyped;
import dev.muster.dvm.ControlMessages.ReleaseTerminal;
import dev.muster.dvm.ControlMessages.TakeTerminal;
import dev.muster.dvm.ControlMessages.TerminalLost;
import dev.muster.dvm.ControlMessages.TerminalResized;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The terminal of a DVM's client, as the DVM sees it. {@link TerminalRelay} is the other end. */
public final class TerminalOfClient extends CallersTerminal {
    private final Loop loop;
    private final Consumer<Record> client;
    private final BiConsumer<Bytes, Runnable> screen;
    private @Nullable Listener listener;

    /** {@code screen} serves {@link #show}. */
    public TerminalOfClient(Loop loop, int pid, Consumer<Record> client, BiConsumer<Bytes, Runnable> screen) {
        super(pid);
        this.loop = loop;
        this.client = client;
        this.screen = screen;
    }

    /** Takes a message from the client. */
    public void received(Record message) {
        Listener taker = listener;
        if (taker != null) {
            loop.post(() -> {
                switch (message) {
                    case KeysTyped typed -> taker.typed(typed.keys().bytes());
                    case TerminalResized resized -> taker.resized(resized.size());
                    case TerminalLost lost -> taker.lost(lost.why().toString());
                    default ->
                        throw new IllegalArgumentException(message.getClass().getName());
                }
            });
        }
    }

    @Override
    public void take(Listener taker) {
        listener = taker;
        client.accept(new TakeTerminal());
    }

    @Override
    public void show(Bytes data, Runnable written) {
        screen.accept(data, written);
    }

    @Override
    public void release() {
        client.accept(new ReleaseTerminal());
    }
}
