package dev.muster.runtime.daemon;

import dev.muster.core.Loop;
import java.util.Iterator;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Spreads work for each of very many ranks over turns of the loop, so that signals and heartbeats are served in between. */
final class Slices {
    static final int PER_TURN = 256;

    private Slices() {}

    /** Does the first slice at once. It stops, and does not call back, if the work is given up. */
    static <T> void forEach(Loop loop, Iterator<T> items, BooleanSupplier givenUp, Consumer<T> work, Runnable done) {
        if (givenUp.getAsBoolean()) {
            return;
        }
        for (int i = 0; i < PER_TURN && items.hasNext(); i++) {
            work.accept(items.next());
        }
        if (items.hasNext()) {
            loop.post(() -> forEach(loop, items, givenUp, work, done));
        } else {
            done.run();
        }
    }
}
