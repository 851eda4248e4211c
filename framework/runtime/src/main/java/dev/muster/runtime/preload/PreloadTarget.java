package dev.muster.runtime.preload;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.ChunkReceiver;
import java.util.Set;
import java.util.function.Consumer;

/** The facility of a node that turns the chunks of a {@link PreloadSource} back into files. Every answer comes on the loop. */
public interface PreloadTarget {
    /** The last part of the path of every {@link Folder}. */
    String FOLDER_NAME = "muster-preloaded";

    /** Makes a private folder, or refuses. */
    Folder open(Node node, Set<Bytes> programs, Consumer<String> warn, Consumer<Refusal> failed);

    /** Where the files of one launch are written. */
    interface Folder extends ChunkReceiver.Sink {
        Bytes path();

        /** No other answer comes after this call. */
        void remove(Runnable removed);
    }
}
