package dev.muster.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.nio.ByteBuffer;

/**
 * One message on a DVM's socket: its length in four bytes, then its kind, its id and its body.
 *
 * @param id chosen by the client for each request, and repeated in all that concerns it
 */
public record Frame(Kind kind, long id, Bytes body) {
    /** Rises with any change to the frames, but for the first two kinds, by which versions tell each other apart. */
    public static final int VERSION = 1;

    public static final int MAX_BYTES = 64 << 20;

    public enum Kind {
        /** A client's first frame. The id is its {@link #VERSION}. */
        HELLO,
        /** The DVM's last frame: a problem and its remedy, as two texts. */
        REFUSED,

        // From the client.
        /** A {@link Submission} of the arguments of {@code muster run}. It ends in one {@link #RESULT}. */
        SUBMIT,
        /** The same for those of {@code muster dvm}. */
        COMMAND,
        /** A signal's number. */
        SIGNAL,
        CANCEL,
        /** Answers the oldest {@link #OUTPUT}: an {@link Outcome}, and the system's words for a failure. */
        WRITTEN,
        /** Answers {@link #WANT_INPUT} with bytes, or with none at the end. */
        INPUT,
        /** Or with the system's words for a failure. */
        INPUT_FAILED,
        ASK_HOSTS,

        // From the DVM.
        /** 1 or 2 for the stream, and bytes. The ranks block unless each is answered with {@link #WRITTEN}. */
        OUTPUT,
        /** Text of Muster's own, with no prefix. */
        MESSAGE,
        /** A message that must not wait behind output. Only an attached job gets this and the next two. */
        LAST_WORD,
        PROGRESS,
        WANT_INPUT,
        /** A {@link Result}, and the last frame with its id. */
        RESULT,
        /** A list of {@link DvmHost}. */
        HOSTS
    }

    /** What became of output. */
    public enum Outcome {
        WRITTEN,
        READER_LEFT,
        FAILED
    }

    private static final Kind[] KINDS = Kind.values();

    /** Returns how many bytes follow the four that start a frame, or refuses. */
    public static int length(int stated) {
        if (stated < 2 || stated > MAX_BYTES) {
            throw new Refusal(
                    "a message to or from the DVM has " + Integer.toUnsignedLong(stated) + " bytes, and the limit is "
                            + (MAX_BYTES >> 20) + " MiB",
                    "Give the job fewer arguments or variables.");
        }
        return stated;
    }

    /** Takes what follows the length. */
    public static Frame decode(Bytes content) {
        WireReader in = new WireReader(content);
        return new Frame(KINDS[in.integer()], in.number(), in.rest());
    }

    @SuppressWarnings("EnumOrdinal") // The version covers the order.
    public Bytes encode() {
        Bytes content =
                new WireWriter().number(kind.ordinal()).number(id).rest(body).toBytes();
        byte[] all = new byte[Integer.BYTES + length(content.length())];
        ByteBuffer.wrap(all).putInt(content.length());
        content.copyTo(all, Integer.BYTES);
        return Bytes.wrap(all);
    }

    public WireReader reader() {
        return new WireReader(body);
    }
}
