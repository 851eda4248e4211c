package dev.muster.runtime.stacks;

import dev.muster.stacks.RankProgram;
import dev.muster.stacks.StackFrame;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import java.util.ArrayList;
import java.util.List;

/**
 * One look at a rank.
 *
 * @param language that of the component which gave the stacks
 * @param stacks the frames to show of each chosen thread
 */
record StackSample(int pid, boolean usesCpu, String language, List<List<StackFrame>> stacks, List<String> notes) {
    private static final int MAX_FRAMES = 128;
    private static final int MAX_NAME = 1000;
    private static final StackFrame GAP = StackFrame.of("...", "", 0);

    static StackSample of(
            RankProgram process, String language, List<ThreadStack> threads, List<String> notes, StackRequest request) {
        List<ThreadStack> chosen =
                threads.stream().filter(thread -> !thread.frames().isEmpty()).toList();
        if (!request.allThreads() && !chosen.isEmpty()) {
            // In a hybrid program the main thread may only wait for the one that calls MPI.
            chosen = List.of(chosen.stream()
                    .filter(StackSample::callsLibrary)
                    .findFirst()
                    .orElse(chosen.getFirst()));
        }
        return new StackSample(
                process.pid(),
                process.usesCpu(),
                language,
                chosen.stream()
                        .map(thread -> shown(thread, request.full()))
                        .distinct()
                        .toList(),
                notes);
    }

    /** A library's own threads have no frame of the program, or only nameless ones. */
    private static boolean callsLibrary(ThreadStack thread) {
        return thread.isCommunicating()
                && thread.frames().stream()
                        .anyMatch(frame -> frame.role() == StackFrame.Role.PROGRAM
                                && !frame.function().isEmpty());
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
                last.stacks.stream()
                        .map(frames -> new RankObservation.Position(frames, motion(frames, last.pid, comparable)))
                        .toList(),
                last.notes,
                last.byTool());
    }

    private static Motion motion(List<StackFrame> frames, int pid, List<StackSample> samples) {
        if (samples.size() == 1) {
            return Motion.UNKNOWN;
        }
        List<StackFrame> place = place(frames);
        if (samples.stream()
                .anyMatch(sample -> sample.pid != pid
                        || sample.stacks.stream()
                                .noneMatch(other -> place(other).equals(place)))) {
            return Motion.MOVING;
        }
        boolean waits = frames.getLast().role() == StackFrame.Role.COMMUNICATION;
        return waits || !samples.stream().allMatch(StackSample::usesCpu) ? Motion.STUCK : Motion.BUSY;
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
