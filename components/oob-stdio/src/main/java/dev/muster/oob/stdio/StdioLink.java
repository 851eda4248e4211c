package dev.muster.oob.stdio;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import dev.muster.core.ProcessName;
import dev.muster.core.protocol.Framing;
import dev.muster.oob.Lane;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;
import dev.muster.oob.framing.FrameQueue;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The frames to and from one peer. */
final class StdioLink {
    /** The stream holds no more than this at a time, which is all that a control frame cannot overtake in it. */
    private static final int CHUNK_BYTES = 128 << 10;

    /** Shared, since a node may have thousands of links and each uses it only within one call on the loop. */
    private final ByteBuffer chunk;

    private final Loop loop;
    private final ProcessName peer;
    private final Conduit stream;
    private final Transport.Listener listener;
    private final Framing incoming = new Framing(Oob.MAX_FRAME_BYTES);
    private FrameQueue outgoing = new FrameQueue();
    private boolean writing;
    private boolean ended;

    StdioLink(Loop loop, ByteBuffer chunk, ProcessName peer, Conduit stream, Transport.Listener listener) {
        this.loop = loop;
        this.chunk = chunk;
        this.peer = peer;
        this.stream = stream;
        this.listener = listener;
    }

    static ByteBuffer newChunk() {
        return ByteBuffer.allocate(CHUNK_BYTES);
    }

    void listen() {
        stream.onReadable(this::read);
    }

    void send(Lane lane, Bytes frame) {
        if (ended) {
            return;
        }
        outgoing.add(lane, frame);
        if (!writing) {
            // Posted, so that all the frames of this turn share a write.
            writing = true;
            loop.post(this::keepWriting);
        }
    }

    /** Hands over one last chunk. Input is still read and dropped, so that the peer's command can end. */
    void close() {
        if (!ended) {
            writeChunk();
            end();
        }
    }

    private void keepWriting() {
        writing = !outgoing.isEmpty();
        if (writing) {
            writeChunk();
            stream.whenWritten(this::keepWriting);
        }
    }

    private void writeChunk() {
        outgoing.peek(chunk.clear());
        byte[] data = new byte[chunk.position()];
        chunk.get(0, data);
        outgoing.consume(data.length);
        stream.write(Bytes.wrap(data));
    }

    private void read() {
        Bytes data = stream.read();
        if (data == null) {
            lose("the launch stream ended");
            return;
        }
        ByteBuffer input = data.asBuffer();
        try {
            for (Bytes frame; !ended && (frame = incoming.next(input)) != null; ) {
                listener.received(peer, frame);
            }
        } catch (ProtocolException e) {
            lose(
                    "the launch stream is damaged (" + e.getMessage() + ")\n"
                            + "Check that nothing else writes to the daemon's standard output, such as a program from a login script.");
        }
    }

    private void lose(String reason) {
        if (!ended) {
            end();
            listener.lost(peer, reason);
        }
    }

    private void end() {
        ended = true;
        outgoing = new FrameQueue();
        stream.closeOutput();
    }
}
