package dev.muster.stacks.elfutils;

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

/** Reads native stacks with elfutils' {@code eu-stack}, which stops one thread at a time. */
@Provides(framework = Stacks.FRAMEWORK, name = "elfutils", priority = 30)
public final class ElfutilsStacks extends StackTool {
    static final Parameter<String> PROGRAM = Parameter.text(
            "stacks_elfutils_program", "", "elfutils' eu-stack; empty is the first on the host's or the rank's PATH");

    /** Unpacking the C library's debugging information from /usr/lib/debug takes ten times as long as the rest. */
    static final Parameter<String> DEBUGINFO_PATH = Parameter.text(
            "stacks_elfutils_debuginfo_path",
            ":.debug",
            "Where separate debugging information is looked for; add :/usr/lib/debug for that of installed packages");

    private static final Pattern FRAME = Pattern.compile("#\\d+ +0x\\p{XDigit}+(?: (.*?))??(?: - ([/\\[].*))?");
    private static final Pattern SOURCE = Pattern.compile(" +(.*?):(\\d+)(:\\d+)?");

    public ElfutilsStacks() {
        super("eu-stack", PROGRAM);
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PROGRAM, DEBUGINFO_PATH);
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
        return List.of(
                "--module",
                "--source",
                "--inlines",
                "-n",
                "2048",
                "--debuginfo-path=" + node.get(DEBUGINFO_PATH),
                "--pid=" + process.pid());
    }

    @Override
    protected List<ThreadStack> parse(String output, RankProgram process) {
        List<ThreadStack> stacks = new ArrayList<>();
        for (String thread : output.split("(?m)^(?=TID \\d+:)", -1)) {
            if (thread.startsWith("TID ")) {
                stacks.add(thread.startsWith("TID " + process.pid() + ":") ? 0 : stacks.size(), stackOf(thread));
            }
        }
        return stacks;
    }

    /** A frame has one line, and a second one if its source is known. */
    private static ThreadStack stackOf(String thread) {
        NativeStack stack = new NativeStack();
        List<String> lines = thread.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher frame = FRAME.matcher(lines.get(i));
            if (frame.matches()) {
                Matcher source = SOURCE.matcher(i + 1 < lines.size() ? lines.get(i + 1) : "");
                boolean hasSource = source.matches();
                stack.addCaller(
                        Objects.requireNonNullElse(frame.group(1), ""),
                        Objects.requireNonNullElse(frame.group(2), ""),
                        hasSource ? source.group(1) : "",
                        hasSource ? Integer.parseInt(source.group(2)) : 0);
            }
        }
        return stack.build(Integer.parseInt(thread, "TID ".length(), thread.indexOf(':'), 10));
    }

    @Override
    protected Refusal missing() {
        return new Refusal(
                "eu-stack is not installed, so native code shows no stack",
                "Install the package elfutils, which Debian, RHEL, SUSE and conda-forge have.");
    }
}
