package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import java.util.List;
import java.util.Map;

/**
 * What a launch preloads.
 *
 * @param filem the component that the head has chosen
 * @param sources by the name of each copy, the original's path below the head's root
 * @param programs the names of those that are programs
 * @param startsCopies whether the ranks run those copies
 */
public record PreloadPlan(String filem, Map<Bytes, Bytes> sources, List<Bytes> programs, boolean startsCopies) {
    /** Tells the head's filem component of a daemon that is lost or has failed. */
    public record PreloadStopped(int daemon) {}
}
