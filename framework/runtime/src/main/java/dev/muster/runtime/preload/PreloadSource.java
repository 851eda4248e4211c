package dev.muster.runtime.preload;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.ChunkSender;
import dev.muster.errmgr.Failure;
import java.util.function.Consumer;

/** The files that a job takes to its nodes, as the head reads them. Every answer comes on the loop. */
public interface PreloadSource {
    /** Whether the job's programs are among them. */
    boolean holdsPrograms();

    /** The same files, for a job with other programs. */
    PreloadSource asFiles();

    /** Makes sure that all of it can be read. */
    void check(Node node, Runnable good, Consumer<Failure> bad);

    /** Starts to read the files as they are now. */
    ChunkSender.Source open(Node node, Consumer<Refusal> failed);
}
