package dev.muster.topology.hwloc;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import dev.muster.services.Command;
import dev.muster.services.Services;
import dev.muster.topology.TopologyQuery;
import dev.muster.topology.TopologySource;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Asks hwloc's {@code lstopo}. It runs as a program, because it loads the drivers of GPUs, which may hang or crash. */
@Provides(framework = TopologySource.FRAMEWORK, name = "hwloc", priority = 10)
public final class HwlocSource implements TopologySource {
    static final Parameter<String> PROGRAM = Parameter.text(
            "topology_hwloc_program", "", "hwloc's lstopo; empty is the first that works, of the job's and the host's");

    private static final List<String> NAMES = List.of("lstopo-no-graphics", "lstopo");
    private static final String LIBRARY_PATH = "LD_LIBRARY_PATH";
    /** With one of these, hwloc describes another machine, but only if {@code HWLOC_COMPONENTS} is not set. */
    private static final List<String> OTHER_SOURCES =
            List.of("HWLOC_FSROOT", "HWLOC_SYNTHETIC", "HWLOC_XMLFILE", "HWLOC_CPUID_PATH");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PROGRAM);
    }

    @Override
    public Optional<Runnable> read(Node node, TopologyQuery query, Consumer<Topology> found, Consumer<Refusal> failed) {
        Lstopo run = new Lstopo(node, commands(node, query), found, failed);
        node.loop().post(run::tryNext);
        return Optional.of(run::stop);
    }

    @Override
    public void examine(Node node) {
        List<Command> _ = commands(node, TopologyQuery.of(new Environment(), "", ""));
    }

    /** Returns the commands to try in turn, or refuses if there is none. */
    private static List<Command> commands(Node node, TopologyQuery query) {
        Environment ofHost = environment(node, query);
        Environment ofJob = ofHost.copy().setAll(query.variables().removeIf(name -> !name.equals(LIBRARY_PATH)));
        String named = node.get(PROGRAM);
        if (!named.isEmpty()) {
            String program = named.contains("/") ? query.resolve(named) : named;
            if (!Services.of(node).processes().exists(program)) {
                throw new Refusal(
                        PROGRAM.name() + " is " + named + ", and there is no such program",
                        "Give the path of hwloc's lstopo-no-graphics, or leave the parameter out.");
            }
            return List.of(command(program, ofJob));
        }
        Map<String, Command> commands = new LinkedHashMap<>();
        // The host's own comes first, so that a host's topology does not depend on the job that first needs it.
        addFrom(node, folders(node.environment(), "PATH"), ofHost, commands);
        addFrom(node, foldersOfJob(query), ofJob, commands);
        if (commands.isEmpty()) {
            throw new Refusal(
                    "caches, kinds of cores, memory and GPUs are read with hwloc's lstopo, which is not on this host's"
                            + " PATH or the job's, nor beside its MPI library or conda environment",
                    "Install the package hwloc (on Debian hwloc-nox will do, and conda-forge has libhwloc), name it with"
                            + " --mca " + PROGRAM.name() + " PATH, or give its XML with --mca topology_xml_file FILE.");
        }
        return List.copyOf(commands.values());
    }

    private static List<String> foldersOfJob(TopologyQuery query) {
        Environment variables = query.variables();
        List<String> folders = folders(variables, "PATH");
        folders(variables, "CONDA_PREFIX").forEach(prefix -> folders.add(prefix + "/bin"));
        folders(variables, LIBRARY_PATH).forEach(libraries -> folders.add(libraries + "/../bin"));
        if (query.program().startsWith("/")) {
            // As in /opt/conda/bin/python, with no environment activated.
            folders.add(new File(query.program()).getParent());
        }
        return folders;
    }

    /** A relative folder would have Muster run whatever lies in the working folder. */
    private static List<String> folders(Environment variables, String name) {
        List<String> folders =
                new ArrayList<>(List.of(variables.text(name).orElse("").split(":", -1)));
        folders.removeIf(folder -> !folder.startsWith("/"));
        return folders;
    }

    private static void addFrom(Node node, List<String> folders, Environment variables, Map<String, Command> commands) {
        for (String folder : folders) {
            NAMES.stream()
                    .map(name -> folder + "/" + name)
                    .filter(Services.of(node).processes()::exists)
                    .findFirst()
                    .ifPresent(program -> commands.putIfAbsent(program, command(program, variables)));
        }
    }

    /** With {@code --whole-system} a GPU keeps its CPUs, and a CPU its NUMA node, whatever the cgroup allows. */
    private static Command command(String program, Environment variables) {
        return Command.of(List.of(program, "--whole-system", "--of", "xml", "-"))
                .withEnvironment(variables);
    }

    /** The topology has all GPUs, so nothing may hide some from the vendors' libraries. */
    private static Environment environment(Node node, TopologyQuery query) {
        Environment variables = node.environment()
                .removeIf(name -> name.endsWith("_VISIBLE_DEVICES") || name.equals("ZE_AFFINITY_MASK"))
                .setAll(query.variables().removeIf(name -> !name.startsWith("HWLOC_")));
        variables.removeIf(name ->
                OTHER_SOURCES.contains(name) && variables.text(name).orElse("").isEmpty());
        variables.text("HWLOC_FSROOT").ifPresent(root -> variables.set("HWLOC_FSROOT", query.resolve(root)));
        if (OTHER_SOURCES.stream().allMatch(name -> variables.text(name).isEmpty())) {
            // The first connects to X displays, and the others take seconds to add nothing that is needed.
            variables.setIfAbsent("HWLOC_COMPONENTS", "-gl,-opencl,-cuda");
        }
        return variables;
    }
}
