package dev.muster.runtime.preload;

import dev.muster.core.Ranges;
import dev.muster.core.protocol.ChunkSender;
import dev.muster.core.protocol.CreditWindow;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.TypedMessenger;

/** The head's side of preloading. It broadcasts each chunk once, and stays within a window of the slowest node. */
public final class PreloadSender {
    static final int WINDOW_CHUNKS = 16;

    record PreloadChunk(ChunkSender.Chunk chunk) implements TypedMessenger.Bulk {}

    record PreloadCredit(long written) {}

    /** The node has failed or its launch has ended, so it wants no more chunks. */
    record PreloadStopped() {}

    private final ChunkSender sender;

    /** Starts to send. A broadcast on the channel must reach just these daemons. */
    public PreloadSender(Messenger channel, Ranges daemons, ChunkSender.Source source) {
        TypedMessenger messenger = new TypedMessenger(channel);
        sender = new ChunkSender(
                source,
                new CreditWindow(WINDOW_CHUNKS, daemons.toArray()),
                chunk -> messenger.broadcast(new PreloadChunk(chunk)));
        messenger.listen(PreloadCredit.class, (daemon, credit) -> sender.acknowledged(daemon, credit.written));
        messenger.listen(PreloadStopped.class, (daemon, _) -> sender.remove(daemon));
        sender.start();
    }

    /** The others no longer wait for the daemon. */
    public void lost(int daemon) {
        sender.remove(daemon);
    }

    public void stop() {
        sender.stop();
    }
}
