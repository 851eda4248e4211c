package dev.muster.stacks.pyspy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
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
import java.util.regex.Pattern;

/** Reads Python's stacks with py-spy, from the memory of a process that it does not stop. */
@Provides(framework = Stacks.FRAMEWORK, name = "pyspy", priority = 50)
public final class PySpyStacks extends StackTool {
    static final Parameter<String> PROGRAM = Parameter.text(
            "stacks_pyspy_program",
            "",
            "py-spy; empty is the one beside the rank's python, or else the first on a PATH");

    private static final Pattern PYTHON = Pattern.compile("(.*/)?(platform-)?python[0-9.]*[dmt]?");
    private static final Pattern LIBRARY = Pattern.compile("(.*/)?(mpi4py|torch/distributed)/.*");

    public PySpyStacks() {
        super("py-spy", PROGRAM);
    }

    @Override
    public String language() {
        return "Python";
    }

    @Override
    public boolean applies(RankProgram process) {
        return PYTHON.matcher(process.executable()).matches();
    }

    @Override
    protected List<String> arguments(Node node, RankProgram process) {
        return List.of("dump", "--json", "--nonblocking", "--pid", Integer.toString(process.pid()));
    }

    /** A busy interpreter may change its frames while they are read. */
    @Override
    protected int attempts() {
        return 3;
    }

    @Override
    protected List<ThreadStack> parse(String output, RankProgram process) {
        JsonElement threads;
        try {
            threads = JsonParser.parseString(output);
        } catch (JsonParseException e) {
            return List.of();
        }
        List<ThreadStack> stacks = new ArrayList<>();
        // The interpreter lists its newest thread first.
        for (JsonElement thread :
                threads.isJsonArray() ? threads.getAsJsonArray().asList().reversed() : List.<JsonElement>of()) {
            stacks.add(stackOf(
                    thread.getAsJsonObject().getAsJsonArray("frames").asList().reversed()));
        }
        return stacks;
    }

    /** These libraries also call the user's code, as "python -m mpi4py" does, so only their innermost frames are folded. */
    private static ThreadStack stackOf(List<JsonElement> calls) {
        List<StackFrame> frames = new ArrayList<>();
        int entry = 0;
        for (JsonElement element : calls) {
            JsonObject call = element.getAsJsonObject();
            String path = call.get("filename").getAsString();
            JsonElement shortName = call.get("short_filename");
            frames.add(StackFrame.of(
                    call.get("name").getAsString(),
                    shortName == null || shortName.isJsonNull() ? path : shortName.getAsString(),
                    call.get("line").getAsInt()));
            if (!LIBRARY.matcher(path).matches()) {
                entry = frames.size();
            }
        }
        // PyTorch wraps each collective in a logger, whose name would not say which one it is.
        while (entry < frames.size() - 1 && frames.get(entry).function().equals("wrapper")) {
            frames.set(entry, frames.get(entry).as(StackFrame.Role.STARTUP));
            entry++;
        }
        if (entry < frames.size() && frames.get(entry).file().contains("torch/distributed/")) {
            StackFrame call = frames.get(entry);
            frames.set(entry, StackFrame.of("torch.distributed." + call.function(), call.file(), call.line()));
        }
        return new ThreadStack(frames).communicatingFrom(entry);
    }

    @Override
    protected Refusal missing() {
        return new Refusal(
                "py-spy is not installed, so no Python lines are shown",
                "Install the package py-spy, with pip or from conda-forge.");
    }
}
