package dev.muster.stacks.gdb;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.stacks.NativeStack;
import dev.muster.stacks.RankProgram;
import dev.muster.stacks.StackTool;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads native stacks with gdb. It takes many times as long as eu-stack, and stops all threads for that time. */
@Provides(framework = Stacks.FRAMEWORK, name = "gdb", priority = 20)
public final class GdbStacks extends StackTool {
    static final Parameter<String> PROGRAM =
            Parameter.text("stacks_gdb_program", "", "gdb; empty is the first on the host's or the rank's PATH");

    private static final List<String> SETTINGS = List.of(
            "set auto-load off",
            "set width 0",
            "set print frame-arguments none",
            "set backtrace limit 2048",
            "set backtrace past-main on");

    private static final Pattern HEADING = Pattern.compile("Thread .*?\\b(?:LWP|process) (\\d{1,9})");

    /** The last brackets hold the arguments. A C++ name may have brackets of its own. */
    private static final Pattern FRAME =
            Pattern.compile("(?m)^#\\d+ +(?:0x\\p{XDigit}+ in )?(.*) \\([^()\\n]*\\)(?: at (.*):(\\d+)| from (.*))?$");

    public GdbStacks() {
        super("gdb", PROGRAM);
    }

    @Override
    public String language() {
        return NATIVE;
    }

    @Override
    public boolean applies(RankProgram process) {
        return true;
    }

    @Override
    protected List<String> arguments(Node node, RankProgram process) {
        requireUntraced(process);
        List<String> arguments = new ArrayList<>(List.of("-batch", "-nx"));
        SETTINGS.forEach(setting -> arguments.addAll(List.of("-iex", setting)));
        arguments.addAll(List.of("-p", Integer.toString(process.pid()), "-ex", "thread apply all backtrace"));
        return arguments;
    }

    @Override
    protected List<ThreadStack> parse(String output, RankProgram process) {
        String program = process.executable();
        List<ThreadStack> stacks = new ArrayList<>();
        for (String thread : output.split("(?m)^(?=Thread \\d+ \\()", -1)) {
            Matcher heading = HEADING.matcher(thread);
            if (heading.lookingAt()) {
                int id = Integer.parseInt(heading.group(1));
                NativeStack stack = new NativeStack();
                FRAME.matcher(thread)
                        .results()
                        .forEach(frame -> stack.addCaller(
                                frame.group(1).equals("??") ? "" : frame.group(1),
                                // gdb names only shared libraries, and those only where it knows no source.
                                Objects.requireNonNullElse(frame.group(4), frame.group(2) == null ? program : ""),
                                Objects.requireNonNullElse(frame.group(2), ""),
                                frame.group(3) == null ? 0 : Integer.parseInt(frame.group(3))));
                stacks.add(id == process.pid() ? 0 : stacks.size(), stack.build(id));
            }
        }
        return stacks;
    }

    @Override
    protected Refusal missing() {
        return new Refusal("gdb is not installed, so native code shows no stack", "Install the package gdb.");
    }
}
