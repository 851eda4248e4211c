package dev.muster.stacks.jvm;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.stacks.RankProgram;
import dev.muster.stacks.StackFrame;
import dev.muster.stacks.StackTool;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Java's stacks with the JDK's {@code jcmd}, which asks the JVM for them and needs no ptrace. */
@Provides(framework = Stacks.FRAMEWORK, name = "jvm", priority = 40)
public final class JvmStacks extends StackTool {
    static final Parameter<String> PROGRAM = Parameter.text(
            "stacks_jvm_program",
            "",
            "The JDK's jcmd; empty is the one beside the rank's java, or else the first on a PATH");

    private static final int SIGQUIT = 3;
    private static final String NO_ATTACHING = "-XX:+DisableAttachMechanism";

    /** The place may start with a module, as in "java.base@25/Thread.java:12". */
    private static final Pattern FRAME =
            Pattern.compile("(?m)^\\tat ([^(\\n]+)\\((?:[^)\\n]*/)?([^:)\\n]*)(?::(\\d+))?\\)$");

    private static final Pattern THREAD_ID = Pattern.compile(" nid=(0x\\p{XDigit}{1,7}|\\d{1,9}) ");
    private static final Pattern LIBRARY = Pattern.compile("(dev\\.muster|mpi)\\..*");
    private static final Pattern JDK = Pattern.compile("(java|jdk|sun|com\\.sun)\\..*");

    public JvmStacks() {
        super("jcmd", PROGRAM);
    }

    @Override
    public String language() {
        return "Java";
    }

    @Override
    public boolean applies(RankProgram process) {
        return process.libraries().containsAll(List.of("libjli.so", "libjvm.so"));
    }

    /** jcmd wakes the JVM with SIGQUIT. That would kill one without a handler, and make others print their threads. */
    @Override
    protected List<String> arguments(Node node, RankProgram process) {
        boolean forbidden = process.arguments().contains(NO_ATTACHING)
                || process.environment().entries().stream()
                        .anyMatch(entry -> entry.toString().contains(NO_ATTACHING));
        if (forbidden || !process.catches(SIGQUIT)) {
            throw new Refusal(
                    "the JVM is still starting, or takes no requests from jcmd",
                    "Ask again, or run it without -Xrs and " + NO_ATTACHING + ".");
        }
        if (process.state() == RankProgram.State.STOPPED) {
            throw new Refusal("the JVM is stopped, and cannot answer jcmd", "Let it go on, and ask again.");
        }
        return List.of(
                "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", Integer.toString(process.pid()), "Thread.print");
    }

    @Override
    protected List<ThreadStack> parse(String output, RankProgram process) {
        List<ThreadStack> users = new ArrayList<>();
        List<ThreadStack> daemons = new ArrayList<>();
        // The threads come in the order of their start. A report of deadlocks follows them, and repeats some.
        for (String thread : output.split("(?m)^(?=\"|Found )", -1)) {
            String heading = thread.lines().findFirst().orElse("");
            ThreadStack stack = stackOf(thread);
            if (heading.contains(" nid=") && !stack.frames().isEmpty()) {
                (heading.contains(" daemon ") ? daemons : users).add(stack);
            }
        }
        users.addAll(daemons);
        return users;
    }

    /** The library also calls the user's handlers, so only what follows the user's last frame is folded. */
    private static ThreadStack stackOf(String thread) {
        List<StackFrame> frames = new ArrayList<>();
        FRAME.matcher(thread)
                .results()
                .forEach(call -> frames.addFirst(StackFrame.of(
                        // The class of a lambda is named after its address.
                        call.group(1).replaceAll("\\$\\$Lambda[^.]*", "\\$\\$Lambda"),
                        call.group(2).contains(" ") ? "" : call.group(2),
                        call.group(3) == null ? 0 : Integer.parseInt(call.group(3)))));
        Matcher id = THREAD_ID.matcher(thread);
        int entry = frames.size();
        for (int i = frames.size() - 1; i >= 0; i--) {
            String function = frames.get(i).function();
            if (LIBRARY.matcher(function).matches()) {
                entry = i;
            } else if (!JDK.matcher(function).matches()) {
                break;
            }
        }
        // "java Main.java" calls the program through the compiler's launcher and reflection.
        int first = (int) frames.stream()
                .takeWhile(frame -> JDK.matcher(frame.function()).matches())
                .count();
        if (first < frames.size()) {
            frames.subList(0, first).replaceAll(frame -> frame.as(StackFrame.Role.STARTUP));
        }
        return new ThreadStack(frames, id.find() ? Integer.decode(id.group(1)) : 0).communicatingFrom(entry);
    }

    @Override
    protected Refusal missing() {
        return new Refusal(
                "jcmd is not installed, so no Java lines are shown",
                "Install a full JDK, such as the package default-jdk-headless or conda-forge's openjdk.");
    }
}
