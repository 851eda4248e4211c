package dev.muster.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.Framing;
import dev.muster.core.protocol.RecordCodec;

/**
 * One of the {@link ControlMessages}, as it travels: the number of its type, the id, and then the message.
 *
 * @param id chosen by the client for each request, and repeated in all that concerns it
 */
public record Frame(long id, Record message) {
    /** Rises when a message changes. The first two types never do, since versions tell each other apart by them. */
    public static final int VERSION = 1;

    public static final int MAX_BYTES = 64 << 20;

    /** Takes what {@link Framing} has cut from the stream. */
    public static Frame decode(Bytes content) {
        WireReader in = new WireReader(content);
        Class<? extends Record> type = ControlMessages.TYPES.get(in.integer());
        return new Frame(in.number(), RecordCodec.read(type, in));
    }

    /** Returns the bytes to send, or refuses if they are too many. */
    public Bytes encode() {
        WireWriter out = new WireWriter()
                .number(ControlMessages.TYPES.indexOf(message.getClass()))
                .number(id);
        if (RecordCodec.write(out, message).length() > MAX_BYTES) {
            throw new Refusal(
                    "a message to or from the DVM has " + out.length() + " bytes, and the limit is " + (MAX_BYTES >> 20)
                            + " MiB",
                    "Give the job fewer arguments or variables.");
        }
        return Framing.frame(out.toBytes());
    }
}
