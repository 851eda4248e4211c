package dev.muster.runtime.terminal;

import dev.muster.core.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** Finds the keys that end the job among those for the rank. They are not ssh's, which would end the user's login first. */
final class EscapeKeys {
    static final String NAME = "Ctrl-] q";

    private static final byte PREFIX = 0x1D;
    private static final byte END = 'q';

    private boolean afterPrefix;

    /** The prefix is held until the next key. Typed twice, it is passed on once. */
    void sort(Bytes keys, Consumer<Bytes> forRank, Runnable end) {
        ByteArrayOutputStream passed = new ByteArrayOutputStream();
        int ends = 0;
        for (byte key : keys.toArray()) {
            if (afterPrefix && key == END) {
                ends++;
            } else if (afterPrefix && key != PREFIX) {
                passed.write(PREFIX);
                passed.write(key);
            } else if (afterPrefix || key != PREFIX) {
                passed.write(key);
            }
            afterPrefix = !afterPrefix && key == PREFIX;
        }
        if (passed.size() > 0) {
            forRank.accept(Bytes.wrap(passed.toByteArray()));
        }
        for (; ends > 0; ends--) {
            end.run();
        }
    }
}
