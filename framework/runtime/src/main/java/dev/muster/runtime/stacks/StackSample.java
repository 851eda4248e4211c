package dev.muster.runtime.stacks;

import dev.muster.stacks.RankProgram;
import dev.muster.stacks.StackFrame;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One look at a rank.
 *
 * @param language that of the component which gave the stacks
 * @param stacks the frames to show of each chosen thread, and whether a thread with those frames was using a CPU
 */
record StackSample(int pid, String language, Map<List<StackFrame>, Boolean> stacks, List<String> notes) {
    private static final int MAX_FRAMES = 128;
    private static final int MAX_NAME = 1000;
    private static final StackFrame GAP = StackFrame.of("...", "", 0);

    static StackSample of(
            RankProgram process, String language, List<ThreadStack> threads, List<String> notes, StackRequest request) {
        List<ThreadStack> withFrames =
                threads.stream().filter(thread -> !thread.frames().isEmpty()).toList();
        Set<Integer> running = process.runningThreads();
        Map<List<StackFrame>, Boolean> stacks = new LinkedHashMap<>();
        for (ThreadStack thread : request.allThreads() ? withFrames : ThreadChoice.among(withFrames)) {
            boolean usesCpu = thread.id() == 0 ? !running.isEmpty() : running.contains(thread.id());
            stacks.merge(shown(thread, request.full()), usesCpu, Boolean::logicalOr);
        }
        return new StackSample(process.pid(), language, stacks, notes);
    }

    private static List<StackFrame> shown(ThreadStack thread, boolean full) {
        List<StackFrame> frames = new ArrayList<>();
        for (StackFrame frame : thread.frames()) {
            String function =
                    frame.function().substring(0, Math.min(frame.function().length(), MAX_NAME));
            if (!full && frame.role() == StackFrame.Role.COMMUNICATION) {
                // The line inside the library differs between ranks that wait in the same call.
                frames.add(new StackFrame(function, function.isEmpty() ? frame.file() : "", 0, frame.role()));
                break;
            }
            boolean repeatsUnknown =
                    function.isEmpty() && !frames.isEmpty() && frames.getLast().equals(frame);
            if (full || !(frame.role() == StackFrame.Role.STARTUP || repeatsUnknown)) {
                frames.add(new StackFrame(function, frame.file(), frame.line(), frame.role()));
            }
        }
        if (frames.size() > MAX_FRAMES) {
            frames.subList(MAX_FRAMES / 2, frames.size() - MAX_FRAMES / 2).clear();
            frames.add(MAX_FRAMES / 2, GAP);
        }
        return frames.isEmpty() ? List.of(thread.frames().getLast()) : frames;
    }

    boolean byTool() {
        return !language.equals(Stacks.NO_LANGUAGE);
    }

    /** Shows the last of the samples that a tool gave, or else the last of all. */
    static RankObservation conclude(List<StackSample> samples) {
        StackSample last = samples.reversed().stream()
                .filter(StackSample::byTool)
                .findFirst()
                .orElse(samples.getLast());
        List<StackSample> comparable = samples.stream()
                .filter(sample -> sample.pid != last.pid || sample.language.equals(last.language))
                .toList();
        return new RankObservation(
                last.stacks.keySet().stream()
                        .map(frames -> new RankObservation.Position(frames, motion(frames, last.pid, comparable)))
                        .toList(),
                last.notes,
                last.byTool());
    }

    private static Motion motion(List<StackFrame> frames, int pid, List<StackSample> samples) {
        if (samples.size() == 1) {
            return Motion.UNKNOWN;
        }
        if (samples.stream().anyMatch(sample -> sample.pid != pid)) {
            return Motion.MOVING;
        }
        boolean waits = frames.getLast().role() == StackFrame.Role.COMMUNICATION;
        List<StackFrame> call = call(frames);
        if (!waits
                && samples.stream()
                        .allMatch(sample -> sample.stacks.entrySet().stream()
                                .anyMatch(other ->
                                        other.getValue() && call(other.getKey()).equals(call)))) {
            return Motion.BUSY;
        }
        List<StackFrame> place = place(frames);
        return samples.stream()
                        .allMatch(sample -> sample.stacks.keySet().stream()
                                .map(StackSample::place)
                                .anyMatch(place::equals))
                ? Motion.STUCK
                : Motion.MOVING;
    }

    /** Leaves out the innermost line, which changes in a loop. */
    private static List<StackFrame> call(List<StackFrame> frames) {
        List<StackFrame> call = new ArrayList<>(frames);
        StackFrame last = call.removeLast();
        call.add(StackFrame.of(last.function(), last.file(), 0));
        return call;
    }

    /** Polling inside one call of MPI is no progress, even where its frames are shown. */
    private static List<StackFrame> place(List<StackFrame> frames) {
        List<StackFrame> place = new ArrayList<>();
        for (StackFrame frame : frames) {
            if (frame.role() == StackFrame.Role.COMMUNICATION) {
                place.add(StackFrame.of(frame.function(), "", 0));
                break;
            }
            place.add(frame);
        }
        return place;
    }
}
