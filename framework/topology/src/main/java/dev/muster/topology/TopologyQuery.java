package dev.muster.topology;

import dev.muster.core.Environment;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.Set;

/** What a source may know of the job that needs a topology. */
public final class TopologyQuery {
    private static final Set<String> PLACES = Set.of("PATH", "LD_LIBRARY_PATH", "CONDA_PREFIX");

    private final Environment variables;
    private final String directory;
    private final String program;

    private TopologyQuery(Environment variables, String directory, String program) {
        this.variables = variables;
        this.directory = directory;
        this.program = program;
    }

    public static TopologyQuery of(Environment jobVariables, String directory, String program) {
        return new TopologyQuery(
                jobVariables.copy().removeIf(name -> !PLACES.contains(name) && !name.startsWith("HWLOC_")),
                directory,
                program);
    }

    public static TopologyQuery read(WireReader in) {
        return new TopologyQuery(Environment.read(in), in.text(), in.text());
    }

    public void write(WireWriter out) {
        variables.write(out);
        out.text(directory).text(program);
    }

    /** The job's {@code PATH}, {@code LD_LIBRARY_PATH}, {@code CONDA_PREFIX} and {@code HWLOC_*}. */
    public Environment variables() {
        return variables.copy();
    }

    /** The first word of the job's command, or "". */
    public String program() {
        return program;
    }

    /** Returns the path as the job would find it from its working folder. */
    public String resolve(String path) {
        return path.startsWith("/") || directory.isEmpty() ? path : directory + "/" + path;
    }
}
