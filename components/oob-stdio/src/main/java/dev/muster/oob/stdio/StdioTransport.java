package dev.muster.oob.stdio;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import dev.muster.core.ProcessName;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One node's launch streams: to the daemon that started it, and to those that it started. */
final class StdioTransport implements Transport {
    private final Loop loop;
    private final Transport.Listener listener;
    private final Map<ProcessName, StdioLink> links = new LinkedHashMap<>();
    private final Set<ProcessName> outOfReach = new HashSet<>();
    private final ByteBuffer chunk = StdioLink.newChunk();
    private boolean closed;

    StdioTransport(Loop loop, Transport.Listener listener) {
        this.loop = loop;
        this.listener = listener;
    }

    @Override
    public Bytes contact() {
        return Bytes.EMPTY;
    }

    @Override
    public boolean reachesAnyPeer() {
        return false;
    }

    @Override
    public void learn(ProcessName peer, Bytes contact) {
        outOfReach.remove(peer);
    }

    @Override
    public boolean adopt(ProcessName peer, Conduit launchStream) {
        if (closed) {
            return false;
        }
        StdioLink link = new StdioLink(loop, chunk, peer, launchStream, listener);
        StdioLink former = links.put(peer, link);
        if (former != null) {
            former.close();
        }
        link.listen();
        return true;
    }

    @Override
    public void send(ProcessName peer, Lane lane, Bytes frame) {
        StdioLink link = links.get(peer);
        if (link != null) {
            link.send(lane, frame);
        } else if (outOfReach.add(peer)) {
            loop.post(() -> {
                if (!closed) {
                    listener.lost(peer, "there is no launch stream to it\nUse --mca oob tcp.");
                }
            });
        }
    }

    @Override
    public void close() {
        closed = true;
        for (StdioLink link : links.values()) {
            link.close();
        }
    }
}
