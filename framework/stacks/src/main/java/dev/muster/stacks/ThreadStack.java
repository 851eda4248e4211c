package dev.muster.stacks;

import java.util.ArrayList;
import java.util.List;

/** The calls of one thread, the outermost first. */
public record ThreadStack(List<StackFrame> frames) {
    public ThreadStack {
        frames = List.copyOf(frames);
    }

    /** Returns the same frames, of which those from the index on are inside a library for communication. */
    public ThreadStack communicatingFrom(int index) {
        List<StackFrame> marked = new ArrayList<>(frames);
        marked.subList(index, marked.size()).replaceAll(frame -> frame.as(StackFrame.Role.COMMUNICATION));
        return new ThreadStack(marked);
    }

    public boolean isCommunicating() {
        return !frames.isEmpty() && frames.getLast().role() == StackFrame.Role.COMMUNICATION;
    }
}
