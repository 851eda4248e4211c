package dev.muster.sstore.stage;

import dev.muster.core.Loop;
import dev.muster.core.WireReader;
import dev.muster.snapshots.Errands;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** One end of the journey of a rank's files. No thread waits for the other end: each piece is an errand of its own. */
abstract class Transfer {
    /** Pieces that may be anywhere between the sender's disk and the receiver's. */
    static final int WINDOW = 8;

    final Line line;
    final Errands errands;

    private final Closeable files;
    private Consumer<List<Integer>> done = _ -> {};
    private Consumer<String> failed = _ -> {};

    Transfer(Loop loop, Line line, Closeable files) {
        this.line = line;
        this.errands = new Errands(loop);
        this.files = files;
    }

    /** {@code done} gets the checksum of each file, once the receiver has them all. */
    void start(Consumer<List<Integer>> done, Consumer<String> failed) {
        this.done = done;
        this.failed = failed;
    }

    abstract void heard(Line.Word word, WireReader body);

    final void succeed(List<Integer> checksums) {
        stop();
        done.accept(checksums);
    }

    final void fail(String reason) {
        line.fail(reason);
        stop();
        failed.accept(reason);
    }

    /** Lets go of the files, and tells nobody. */
    final void stop() {
        errands.cancel();
        errands.always(() -> {
            try {
                files.close();
            } catch (IOException e) {
                // Only a transfer that has already failed still has a file open.
            }
        });
    }
}
