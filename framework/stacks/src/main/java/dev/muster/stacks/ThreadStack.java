package dev.muster.stacks;

import java.util.ArrayList;
import java.util.List;

/**
 * The calls of one thread, the outermost first.
 *
 * @param id the kernel's number for the thread, or 0 if that is not known
 */
public record ThreadStack(List<StackFrame> frames, int id) {
    public ThreadStack {
        frames = List.copyOf(frames);
    }

    public ThreadStack(List<StackFrame> frames) {
        this(frames, 0);
    }

    /** Returns the same frames, of which those from the index on are inside a library for communication. */
    public ThreadStack communicatingFrom(int index) {
        List<StackFrame> marked = new ArrayList<>(frames);
        marked.subList(index, marked.size()).replaceAll(frame -> frame.as(StackFrame.Role.COMMUNICATION));
        return new ThreadStack(marked, id);
    }

    public boolean isCommunicating() {
        return !frames.isEmpty() && frames.getLast().role() == StackFrame.Role.COMMUNICATION;
    }
}
