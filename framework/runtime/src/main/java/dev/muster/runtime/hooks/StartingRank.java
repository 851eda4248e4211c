package dev.muster.runtime.hooks;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.hook.HookPrograms;
import dev.muster.hook.HookedRank;
import dev.muster.odls.RankSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One rank while the hooks change it. */
public final class StartingRank implements HookedRank {
    private final RankSpec spec;
    private final Namespace namespace;
    private final int[] neighbours;
    private final List<Bytes> wrappers = new ArrayList<>();
    private final String gpuDevices;
    private Bytes program;
    private boolean programMissing;

    /** {@code neighbours} are all ranks on its node, in order. */
    StartingRank(RankSpec spec, Namespace namespace, int[] neighbours) {
        this.spec = spec;
        this.namespace = namespace;
        this.neighbours = neighbours;
        gpuDevices = spec.environment().text("MUSTER_GPU_DEVICES").orElse("");
        program = spec.command().getFirst();
    }

    @Override
    public int rank() {
        return spec.rank();
    }

    @Override
    public int localRank() {
        return Arrays.binarySearch(neighbours, rank());
    }

    @Override
    public int localSize() {
        return neighbours.length;
    }

    @Override
    public Namespace namespace() {
        return namespace;
    }

    @Override
    public Ranges cpus() {
        return spec.cpus();
    }

    @Override
    public Ranges gpus() {
        return gpuDevices.isEmpty()
                ? Ranges.NONE
                : Ranges.of(Arrays.stream(gpuDevices.split(",", -1))
                        .map(Integer::valueOf)
                        .toList());
    }

    @Override
    public Environment environment() {
        return spec.environment();
    }

    @Override
    public List<Bytes> command() {
        return List.copyOf(spec.command());
    }

    @Override
    public void wrap(List<Bytes> wrapper) {
        wrappers.addAll(List.copyOf(wrapper));
    }

    /**
     * Muster finds a program in the working folder and a wrapper does not, so such a one gets a path. One that is missing is
     * passed on all the same, since the wrapper may bring it, as a container does. It blocks.
     *
     * @param searches what was found for earlier ranks
     */
    void findWrappedProgram(Map<String, Optional<Path>> searches) {
        if (wrappers.isEmpty()) {
            return;
        }
        String name = program.toString();
        Optional<Path> found = searches.computeIfAbsent(
                name + '\0' + spec.directory() + '\0' + environment().bytes("PATH"),
                _ -> HookPrograms.find(name, environment(), spec.directory()));
        programMissing = found.isEmpty();
        if (!programMissing
                && !name.contains("/")
                && found.get().equals(Path.of(spec.directory().toString(), name))) {
            program = Bytes.utf8("./").concat(program);
        }
    }

    /** Returns the rank as it is to start. */
    public RankSpec result() {
        List<Bytes> command = new ArrayList<>(wrappers);
        command.add(program);
        command.addAll(spec.command().subList(1, spec.command().size()));
        return new RankSpec(
                rank(), command, environment(), spec.directory(), spec.directoryRequired(), spec.input(), cpus());
    }

    /** Returns what to tell the user if the rank ends as a shell does that cannot run a command. It may be empty. */
    public String hintIfNotRun() {
        return programMissing
                ? "The wrapper " + wrappers.getLast() + " was to run '" + program
                        + "', which was not found or cannot be executed. Check the name, or give a path that every host has."
                : "";
    }
}
