package dev.muster.runtime.stacks;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.runtime.Frameworks;
import dev.muster.services.Services;
import dev.muster.stacks.NativeStack;
import dev.muster.stacks.RankProgram;
import dev.muster.stacks.StackFrame;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import dev.muster.stacks.shared.ProgramFinder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one sample of a rank: it finds the rank's program, and asks the components in turn, within one deadline. */
final class RankReading {
    /** Takes the sample, or nothing if the rank has exited, and whether the deadline has passed. */
    interface Taker {
        void taken(Optional<StackSample> sample, boolean late);
    }

    private record Script(String language, List<ThreadStack> threads, List<String> notes) {}

    private final Node node;
    private final StackRequest request;
    private final Iterator<Selector.Chosen<Stacks>> components;
    private final Taker taker;
    private final Set<String> failures = new LinkedHashSet<>();

    /** By each language for which no tool has run, what to install. */
    private final Map<String, String> missingTools = new LinkedHashMap<>();

    private final Set<String> languagesWithTool = new HashSet<>();
    private Runnable whenLate = this::giveUpOnProc;
    private Loop.Timer deadline = Loop.Timer.NONE;

    /** What a component for a language such as Python has given, while a native one looks for a call of MPI below it. */
    private @Nullable Script script;

    private boolean late;
    private boolean over;

    RankReading(Node node, StackRequest request, List<Selector.Chosen<Stacks>> components, Taker taker) {
        this.node = node;
        this.request = request;
        this.components = components.iterator();
        this.taker = taker;
    }

    /** {@code mayHang} runs if the rank is in a state in which a tool may wait for the whole deadline. */
    void start(int pid, Runnable mayHang) {
        deadline = node.loop().after(request.timeout(), () -> {
            late = true;
            whenLate.run();
        });
        ProgramFinder finder = node.facility(ProgramFinder.class);
        Consumer<Optional<RankProgram>> looked = found -> {
            if (found.isEmpty()) {
                finish(Optional.empty());
            } else if (!over) {
                if (found.get().state() == RankProgram.State.UNINTERRUPTIBLE) {
                    mayHang.run();
                }
                if (found.get().state() == RankProgram.State.STOPPED
                        && found.get().tracer().isEmpty()) {
                    failures.add("the rank has been stopped by a signal\nSIGCONT lets it go on.");
                }
                askNext(found.get());
            }
        };
        Services.of(node)
                .newWorker()
                .call(
                        () -> finder.programOf(pid),
                        looked,
                        problem -> withoutStack("/proc could not be read: " + problem + "\nAsk again."));
    }

    private void giveUpOnProc() {
        withoutStack("/proc did not answer within " + seconds() + "\nThe rank may be in uninterruptible sleep.");
    }

    private void withoutStack(String note) {
        finish(Optional.of(new StackSample(0, Stacks.NO_LANGUAGE, Map.of(), List.of(note))));
    }

    private void askNext(RankProgram process) {
        while (components.hasNext()) {
            Selector.Chosen<Stacks> next = components.next();
            try {
                if (isWanted(next.component().language()) && next.component().applies(process)) {
                    new Attempt(next.name(), next.component().language(), process).start(next.component());
                    return;
                }
            } catch (Refusal e) {
                languagesWithTool.add(next.component().language());
                failures.add(e.getMessage());
            } catch (RuntimeException | LinkageError e) {
                failures.add("stacks-" + next.name() + " failed: " + e + "\nLeave it out with --mca stacks ^"
                        + next.name() + ".");
            }
        }
        if (notes().isEmpty()) {
            failures.add("no component applies to this program\nLeave out --with, or allow more with --mca stacks.");
        }
        found(process, Stacks.NO_LANGUAGE, List.of());
    }

    private boolean isWanted(String language) {
        return script == null ? !late || language.equals(Stacks.NO_LANGUAGE) : !late && language.equals(Stacks.NATIVE);
    }

    private List<String> notes() {
        missingTools.keySet().removeAll(languagesWithTool);
        return Stream.concat(missingTools.values().stream(), failures.stream()).toList();
    }

    private void found(RankProgram process, String language, List<ThreadStack> threads) {
        boolean hidesNativeCode = !language.equals(Stacks.NATIVE) && !language.equals(Stacks.NO_LANGUAGE);
        if (script != null) {
            List<ThreadStack> joined = new ArrayList<>(script.threads);
            if (!threads.isEmpty()) {
                joined.set(0, withCallOf(threads.getFirst(), joined.getFirst()));
            }
            finish(Optional.of(StackSample.of(process, script.language, joined, script.notes, request)));
        } else if (hidesNativeCode && !threads.getFirst().isCommunicating() && NativeStack.mayCommunicate(process)) {
            script = new Script(language, threads, notes());
            askNext(process);
        } else {
            finish(Optional.of(StackSample.of(process, language, threads, notes(), request)));
        }
    }

    /** Without this, a script that polls inside MPI would look like one that computes. */
    private static ThreadStack withCallOf(ThreadStack nativeCode, ThreadStack script) {
        return new ThreadStack(Stream.concat(
                        script.frames().stream(),
                        nativeCode.frames().stream().filter(frame -> frame.role() == StackFrame.Role.COMMUNICATION))
                .toList());
    }

    private void finish(Optional<StackSample> sample) {
        if (!over) {
            over = true;
            deadline.cancel();
            taker.taken(sample, late);
        }
    }

    private String seconds() {
        long ms = request.timeout().toMillis();
        return (ms % 1000 == 0 ? Long.toString(ms / 1000) : Double.toString(ms / 1000.0)) + " s";
    }

    /** One component's reading. */
    private final class Attempt implements Stacks.Listener {
        private final String name;
        private final String language;
        private final RankProgram process;

        Attempt(String name, String language, RankProgram process) {
            this.name = name;
            this.language = language;
            this.process = process;
        }

        void start(Stacks component) {
            Runnable stop = component.read(node, process, this);
            whenLate = () -> {
                try {
                    stop.run();
                } finally {
                    failed(lateness());
                }
            };
        }

        private Refusal lateness() {
            return process.state() == RankProgram.State.UNINTERRUPTIBLE
                    ? new Refusal(
                            "the rank is in uninterruptible sleep, and no tool could attach within " + seconds(),
                            "It waits for a file system or a device. The host's dmesg may say which.")
                    : new Refusal(
                            "stacks-" + name + " gave no stack within " + seconds(),
                            "Allow more with 'muster stacks --timeout', or with " + Frameworks.STACK_TIMEOUT.name()
                                    + ".");
        }

        @Override
        public void found(List<ThreadStack> threads) {
            if (threads.stream().allMatch(thread -> thread.frames().isEmpty())) {
                failed(new Refusal("stacks-" + name + " found no frames", "Ask again."));
            } else {
                languagesWithTool.add(language);
                RankReading.this.found(process, language, threads);
            }
        }

        @Override
        public void failed(Refusal why) {
            languagesWithTool.add(language);
            failures.add(why.getMessage());
            askNext(process);
        }

        @Override
        public void notInstalled(Refusal why) {
            missingTools.putIfAbsent(language, why.getMessage());
            askNext(process);
        }
    }
}
