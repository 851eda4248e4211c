package dev.muster.pmi.pmix.relay;

import dev.muster.core.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One direction of a PMIx connection, in which chosen messages get another body. All others pass as they come. */
final class MessageRewriter {
    private static final int HEADER_BYTES = 16;
    private static final int TAG_OFFSET = 4;
    private static final int LENGTH_OFFSET = 8;
    /** What a {@link Rule} sees of a body: enough for a request's command. */
    private static final int PREVIEW_BYTES = 2;

    private static final int MAX_HELD_BYTES = 256 << 20;

    /** Chooses the messages. */
    interface Rule {
        /** Returns what changes the body that begins so, or null. */
        @Nullable
        UnaryOperator<Bytes> changeOf(int tag, Bytes preview);
    }

    private final Rule rule;
    private final List<Bytes> held = new ArrayList<>();
    private int heldBytes;
    private int wanted = HEADER_BYTES;
    private long passing;
    private @Nullable UnaryOperator<Bytes> change;

    /** The first bytes belong to the handshake, which has no headers. */
    MessageRewriter(int handshakeBytes, Rule rule) {
        this.passing = handshakeBytes;
        this.rule = rule;
    }

    /** Takes the next bytes, and returns those to pass on now. */
    Bytes next(Bytes data) {
        List<Bytes> out = new ArrayList<>();
        for (int at = 0; at < data.length(); ) {
            int count = (int) Math.min(data.length() - at, passing > 0 ? passing : wanted - heldBytes);
            Bytes piece = data.slice(at, at + count);
            at += count;
            if (passing > 0) {
                passing -= count;
                out.add(piece);
            } else {
                held.add(piece);
                heldBytes += count;
                if (heldBytes == wanted) {
                    advance(out);
                }
            }
        }
        return Bytes.join(out);
    }

    private void advance(List<Bytes> out) {
        Bytes message = Bytes.join(held);
        ByteBuffer header = ByteBuffer.wrap(message.slice(0, HEADER_BYTES).toArray());
        long whole = HEADER_BYTES + Integer.toUnsignedLong(header.getInt(LENGTH_OFFSET));
        wanted = (int) Math.min(whole, HEADER_BYTES + PREVIEW_BYTES);
        if (heldBytes < wanted) {
            return;
        }
        Bytes body = message.slice(HEADER_BYTES);
        if (change == null && whole <= MAX_HELD_BYTES) {
            change = rule.changeOf(header.getInt(TAG_OFFSET), body);
        }
        if (change == null) {
            out.add(message);
            passing = whole - heldBytes;
        } else if (heldBytes < whole) {
            wanted = (int) whole;
            return;
        } else {
            Bytes changed = change.apply(body);
            out.add(Bytes.wrap(header.putInt(LENGTH_OFFSET, changed.length()).array()));
            out.add(changed);
        }
        change = null;
        held.clear();
        heldBytes = 0;
        wanted = HEADER_BYTES;
    }
}
