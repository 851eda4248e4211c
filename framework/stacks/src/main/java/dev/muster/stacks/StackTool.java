package dev.muster.stacks;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.osgi.annotation.versioning.ConsumerType;

/** The base of a component that runs a program, such as a debugger, and reads the stacks from what that prints. */
@ConsumerType
public abstract class StackTool implements Stacks {
    /** With these a tool would fetch symbols over the network, or load the user's agents and libraries. */
    private static final Set<String> UNWANTED_VARIABLES =
            Set.of("DEBUGINFOD_URLS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "LANGUAGE");

    private final String name;
    private final Parameter<String> program;

    /** The parameter {@code program} gives the tool's path. While that is empty, the tool is looked for under its name. */
    protected StackTool(String name, Parameter<String> program) {
        this.name = name;
        this.program = program;
    }

    /** Returns the tool's arguments, or refuses if running it would harm the process. */
    protected abstract List<String> arguments(Node node, RankProgram process);

    /** Returns the stacks in the tool's standard output, the main thread's first, or none if the tool has failed. */
    protected abstract List<ThreadStack> parse(String output, RankProgram process);

    /** Says that the tool is not installed, and which package has it. */
    protected abstract Refusal missing();

    /** How often the tool is run before its failure counts. */
    protected int attempts() {
        return 1;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(program);
    }

    @Override
    public final Runnable read(Node node, RankProgram process, Listener listener) {
        String named = node.get(program);
        if (!named.isEmpty() && !Services.of(node).processes().exists(named)) {
            throw new Refusal(
                    program.name() + " is " + named + ", and there is no such program",
                    "Give the path of " + name + ", or leave the parameter out.");
        }
        List<String> arguments = arguments(node, process);
        ToolSearch search =
                new ToolSearch(name, node.environment(), process, !language().equals(NATIVE));
        StackToolRun run = new StackToolRun(node, name, this, process, listener);
        Services.of(node)
                .newWorker()
                .call(
                        () -> named.isEmpty() ? search.find() : Optional.of(named),
                        path -> run.begin(path.map(found -> command(node, found, arguments))),
                        run::broken);
        return run::stop;
    }

    private static Command command(Node node, String path, List<String> arguments) {
        return Command.of(Stream.concat(Stream.of(path), arguments.stream()).toList())
                .withEnvironment(node.environment()
                        .removeIf(UNWANTED_VARIABLES::contains)
                        .set("LC_ALL", "C.UTF-8"));
    }

    /** For a tool that attaches with ptrace, which only one can at a time. */
    protected static void requireUntraced(RankProgram process) {
        if (!process.tracer().isEmpty()) {
            throw new Refusal(
                    process.tracer() + " is attached to the rank, so no other tool can be",
                    "Take the stack in that program, or detach it.");
        }
    }
}
