package dev.muster.iof;

import dev.muster.core.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Finds the lines of some output, eight bytes at a step: the JVM's quick compiler has no faster search. */
final class LineEnds {
    private static final long ONES = 0x0101010101010101L;
    private static final long NEWLINES = '\n' * ONES;
    private static final long LOW_BITS = 0x7F * ONES;

    /** Multiplying by it brings the position of a lone byte, from 1 to 8, into the top byte. */
    private static final long POSITIONS = 0x0102030405060708L;

    private byte[] text = new byte[0];
    private long[] words = new long[0];
    private int[] ends = new int[16];
    private int count;

    void find(Bytes data) {
        int length = data.length();
        if (text.length < length + Long.BYTES) {
            text = new byte[Integer.highestOneBit(length + Long.BYTES) * 2];
            words = new long[text.length / Long.BYTES];
        }
        data.copyTo(text, 0);
        int wordCount = Math.ceilDiv(length, Long.BYTES);
        ByteBuffer.wrap(text)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(length, 0)
                .asLongBuffer()
                .get(words, 0, wordCount);
        search(wordCount);
        if (length > 0 && text[length - 1] != '\n') {
            ends[count++] = length;
        }
    }

    /** It works on local variables, which that compiler keeps in registers. */
    private void search(int wordCount) {
        long[] searched = words;
        int[] found = ends;
        int used = 0;
        for (int i = 0; i < wordCount; i++) {
            long word = searched[i] ^ NEWLINES;
            // The top bit of each byte that is zero.
            long marks = ~(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
            if (marks != 0) {
                if (used + Long.BYTES >= found.length) {
                    found = Arrays.copyOf(found, 2 * found.length);
                }
                for (; marks != 0; marks &= marks - 1) {
                    found[used++] = i * Long.BYTES + (int) ((((marks & -marks) >>> 7) * POSITIONS) >>> 56);
                }
            }
        }
        ends = found;
        count = used;
    }

    /** A copy of the output, with unused room after it. */
    byte[] text() {
        return text;
    }

    /** An unfinished last line counts. */
    int count() {
        return count;
    }

    /** For each line the position after its last byte, and then unused room. */
    int[] ends() {
        return ends;
    }
}
