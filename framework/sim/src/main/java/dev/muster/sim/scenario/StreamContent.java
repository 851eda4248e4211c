package dev.muster.sim.scenario;

import dev.muster.core.Bytes;
import java.util.SplittableRandom;

/** The endless text that every simulated stream carries, each from an offset of its own. It has lines of 64 bytes. */
public final class StreamContent {
    public static final int LINE_BYTES = 64;

    /** No multiple of a window or a read, so that a piece which is lost or doubled changes what follows. */
    private static final int PERIOD = 16_411 * LINE_BYTES;

    private static final Bytes TEXT = text();

    private StreamContent() {}

    private static Bytes text() {
        byte[] text = new byte[2 * PERIOD];
        SplittableRandom random = new SplittableRandom(0);
        for (int i = 0; i < PERIOD; i++) {
            text[i] = (byte) ((i + 1) % LINE_BYTES == 0 ? '\n' : random.nextInt('!', '~'));
            text[PERIOD + i] = text[i];
        }
        return Bytes.wrap(text);
    }

    /** Returns up to 1 MiB, without a copy. */
    public static Bytes at(long offset, int length) {
        int from = (int) (offset % PERIOD);
        return TEXT.slice(from, from + length);
    }

    public static boolean matches(long offset, Bytes data) {
        int length = Math.min(data.length(), PERIOD);
        return data.isEmpty()
                || (data.slice(0, length).equals(at(offset, length)) && matches(offset + length, data.slice(length)));
    }
}
