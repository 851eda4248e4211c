package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.oob.Lane;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;
import dev.muster.routed.shared.Router;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A rank's transport, which notes with whom it has exchanged frames. A job of one rank never opens it. */
final class Wire implements Transport, Transport.Listener {
    private final Router router;
    private final Runnable afterFrame;
    private final BiConsumer<Integer, String> onLoss;
    private final BitSet sentTo = new BitSet();
    private final BitSet heardFrom = new BitSet();
    private @Nullable Transport transport;

    /** Ranks that are quicker may speak before this one knows their contacts. Null once it does. */
    private @Nullable List<Runnable> held = new ArrayList<>();

    Wire(Router router, Runnable afterFrame, BiConsumer<Integer, String> onLoss) {
        this.router = router;
        this.afterFrame = afterFrame;
        this.onLoss = onLoss;
    }

    Transport open(Oob oob, Node node, Bytes key) {
        transport = oob.open(node, key, this);
        router.useTransport(this);
        return transport;
    }

    void start() {
        List<Runnable> waiting = requireNonNull(held);
        held = null;
        waiting.forEach(Runnable::run);
    }

    boolean hasHeard(int rank) {
        return heardFrom.get(rank);
    }

    BitSet peers() {
        BitSet peers = (BitSet) sentTo.clone();
        peers.or(heardFrom);
        return peers;
    }

    @Override
    public void received(ProcessName peer, Bytes frame) {
        if (held != null) {
            held.add(() -> received(peer, frame));
            return;
        }
        heardFrom.set(peer.rank());
        router.received(peer.rank(), frame);
        afterFrame.run();
    }

    @Override
    public void lost(ProcessName peer, String reason) {
        if (held != null) {
            held.add(() -> lost(peer, reason));
        } else {
            // The remedy that follows is for daemons.
            onLoss.accept(peer.rank(), reason.lines().findFirst().orElse(""));
        }
    }

    @Override
    public Bytes contact() {
        return requireNonNull(transport).contact();
    }

    @Override
    public boolean reachesAnyPeer() {
        return true;
    }

    @Override
    public void learn(ProcessName peer, Bytes contact) {
        requireNonNull(transport).learn(peer, contact);
    }

    @Override
    public void send(ProcessName peer, Lane lane, Bytes frame) {
        sentTo.set(peer.rank());
        requireNonNull(transport).send(peer, lane, frame);
    }

    @Override
    public void close() {
        if (transport != null) {
            transport.close();
        }
    }
}
