package dev.muster.pmi.pmix.relay;

import dev.muster.core.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
    private final List<Bytes> inserted = new ArrayList<>();
    private final Set<Integer> forestalled = new HashSet<>();
    private boolean dropping;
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
                if (!dropping) {
                    out.add(piece);
                }
            } else {
                held.add(piece);
                heldBytes += count;
                if (heldBytes == wanted) {
                    advance(out);
                }
            }
            flushInserted(out);
        }
        return Bytes.join(out);
    }

    /** Sends a message in place of the next one with this tag, should that ever come. Returns the bytes to pass on now. */
    Bytes forestall(int tag, Bytes body) {
        forestalled.add(tag);
        inserted.add(Bytes.wrap(ByteBuffer.allocate(HEADER_BYTES)
                        .putInt(TAG_OFFSET, tag)
                        .putInt(LENGTH_OFFSET, body.length())
                        .array())
                .concat(body));
        List<Bytes> out = new ArrayList<>();
        flushInserted(out);
        return Bytes.join(out);
    }

    /** They wait for the end of a message that has been passed on in part. */
    private void flushInserted(List<Bytes> out) {
        if (passing == 0) {
            out.addAll(inserted);
            inserted.clear();
        }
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
        dropping = change == null && forestalled.remove(header.getInt(TAG_OFFSET));
        if (change == null && !dropping && whole <= MAX_HELD_BYTES) {
            change = rule.changeOf(header.getInt(TAG_OFFSET), body);
        }
        if (change == null) {
            out.add(dropping ? Bytes.EMPTY : message);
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
