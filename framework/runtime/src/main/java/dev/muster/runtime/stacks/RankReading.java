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
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one sample of a rank: it finds the rank's program, and asks the components in turn, within one deadline. */
final class RankReading {
    private record Problem(String language, String text) {}

    private record Interpreted(String language, List<ThreadStack> threads, List<String> notes) {}

    private final Node node;
    private final StackRequest request;
    private final Iterator<Selector.Chosen<Stacks>> components;
    private final Consumer<Optional<StackSample>> done;
    private final List<Problem> problems = new ArrayList<>();
    private Runnable whenLate = this::giveUpOnProc;
    private Loop.Timer deadline = Loop.Timer.NONE;

    /** What a component for a language such as Python has given, while a native one looks for a call of MPI below it. */
    private @Nullable Interpreted interpreted;

    private boolean late;
    private boolean over;

    /** {@code done} gets nothing if the rank has exited. */
    RankReading(
            Node node,
            StackRequest request,
            List<Selector.Chosen<Stacks>> components,
            Consumer<Optional<StackSample>> done) {
        this.node = node;
        this.request = request;
        this.components = components.iterator();
        this.done = done;
    }

    /** {@code mayHang} runs if the rank is in a state in which a tool may wait for the whole deadline. */
    void start(int pid, Runnable mayHang) {
        deadline = node.loop().after(request.timeout(), () -> {
            late = true;
            whenLate.run();
        });
        ProgramFinder finder = node.facility(ProgramFinder.class);
        Services.of(node)
                .newWorker()
                .call(
                        () -> finder.programOf(pid),
                        found -> node.loop().post(() -> {
                            if (found.isEmpty()) {
                                finish(Optional.empty());
                            } else if (!over) {
                                if (found.get().state() == RankProgram.State.UNINTERRUPTIBLE) {
                                    mayHang.run();
                                }
                                askNext(found.get());
                            }
                        }),
                        problem -> withoutStack("/proc could not be read: " + problem + "\nAsk again."));
    }

    /** Whether it has run into its deadline, as a further sample would too. */
    boolean wasLate() {
        return late;
    }

    private void giveUpOnProc() {
        withoutStack("/proc did not answer within " + seconds() + "\nThe rank may be in uninterruptible sleep.");
    }

    private void withoutStack(String note) {
        finish(Optional.of(new StackSample(0, false, Stacks.NO_LANGUAGE, List.of(), List.of(note))));
    }

    private void askNext(RankProgram process) {
        while (components.hasNext()) {
            Selector.Chosen<Stacks> next = components.next();
            try {
                if (isWanted(next.component().language()) && next.component().applies(process)) {
                    ask(next.name(), next.component(), process);
                    return;
                }
            } catch (RuntimeException | LinkageError e) {
                // A broken plug-in must not end the job that is being looked at.
                String text = e instanceof Refusal refusal
                        ? refusal.getMessage()
                        : "stacks-" + next.name() + " failed: " + e + "\nLeave it out with --mca stacks ^" + next.name()
                                + ".";
                problems.add(new Problem(e instanceof Refusal ? next.component().language() : next.name(), text));
            }
        }
        if (problems.isEmpty()) {
            problems.add(new Problem(Stacks.FRAMEWORK, "no component applies to this program\nAllow others."));
        }
        found(process, Stacks.NO_LANGUAGE, List.of());
    }

    private boolean isWanted(String language) {
        return interpreted == null
                ? !late || language.equals(Stacks.NO_LANGUAGE)
                : !late && language.equals(Stacks.NATIVE);
    }

    private void ask(String name, Stacks component, RankProgram process) {
        String language = component.language();
        Consumer<Refusal> failed = why -> {
            problems.add(new Problem(language, why.getMessage()));
            askNext(process);
        };
        Runnable stop = component.read(node, process, threads -> found(process, language, threads), failed);
        whenLate = () -> {
            stop.run();
            failed.accept(
                    process.state() == RankProgram.State.UNINTERRUPTIBLE
                            ? new Refusal(
                                    "the rank is in uninterruptible sleep, and no tool could attach within "
                                            + seconds(),
                                    "It waits for a file system or a device. The host's dmesg may say which.")
                            : new Refusal(
                                    "stacks-" + name + " gave no stack within " + seconds(),
                                    "Allow more with 'muster stacks --timeout', or with "
                                            + Frameworks.STACK_TIMEOUT.name() + "."));
        };
    }

    private void found(RankProgram process, String language, List<ThreadStack> threads) {
        if (interpreted != null) {
            List<ThreadStack> joined = new ArrayList<>(interpreted.threads);
            if (!threads.isEmpty()) {
                joined.set(0, withCallOf(threads.getFirst(), joined.getFirst()));
            }
            finish(Optional.of(StackSample.of(process, interpreted.language, joined, interpreted.notes, request)));
            return;
        }
        List<String> notes = problems.stream()
                .filter(problem -> threads.isEmpty() || !problem.language.equals(language))
                .map(Problem::text)
                .distinct()
                .toList();
        boolean hidesNativeCode = !language.equals(Stacks.NATIVE) && !language.equals(Stacks.NO_LANGUAGE);
        if (hidesNativeCode
                && !threads.isEmpty()
                && !threads.getFirst().isCommunicating()
                && NativeStack.mayCommunicate(process)) {
            interpreted = new Interpreted(language, threads, notes);
            askNext(process);
        } else {
            finish(Optional.of(StackSample.of(process, language, threads, notes, request)));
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
            done.accept(sample);
        }
    }

    private String seconds() {
        long ms = request.timeout().toMillis();
        return (ms % 1000 == 0 ? Long.toString(ms / 1000) : Double.toString(ms / 1000.0)) + " s";
    }
}
