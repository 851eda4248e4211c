package dev.muster.runtime.job;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.text.ProblemAndRemedy;
import dev.muster.filem.base.PreloadFolder;
import dev.muster.pmi.OtherJobs;
import dev.muster.ras.Host;
import dev.muster.ras.HostSyntax;
import dev.muster.rmaps.Policy;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.PlacementRequest.Part;
import dev.muster.runtime.preload.JobPreload;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.runtime.scheduling.SoftSizes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out the job that a rank asks to spawn, from the info keys and from what it inherits. */
public final class SpawnBuilder {
    private final JobRequest job;
    private final ProgramSpec parent;
    private final List<OtherJobs.Program> wanted;
    private final List<SpawnKeys> keys;
    private final @Nullable SoftSizes soft;
    private final List<Part> parts = new ArrayList<>();
    private final List<Part> addedHosts = new ArrayList<>();
    private final @Nullable JobRequest asked;

    /** {@code parent} is the program of {@code job} whose rank asks. It may refuse. */
    public SpawnBuilder(JobRequest job, ProgramSpec parent, List<OtherJobs.ProgramWithKeys> programs) {
        wanted = programs.stream().map(OtherJobs.ProgramWithKeys::program).toList();
        if (wanted.isEmpty()) {
            throw new Refusal("a spawn names no program", "Name one.");
        }
        if (wanted.stream().anyMatch(one -> one.ranks() < 1 || one.command().isEmpty())) {
            throw new Refusal("a program to spawn has no name or no ranks", "Give both.");
        }
        this.job = job;
        this.parent = parent;
        keys = programs.stream().map(program -> new SpawnKeys(program.keys())).toList();
        soft = keys.stream().anyMatch(own -> own.has("soft")) ? softSizes() : null;
        asked = read(SpawnKeys::options);
        JobRequest addedFiles = read(SpawnKeys::addedFileOptions);
        for (int i = 0; i < wanted.size(); i++) {
            parts.add(part(i, hostfile(asked, i), hostfile(addedFiles, i)));
        }
    }

    /** The lists of hosts that the run is to gain. */
    public List<Part> addedHosts() {
        return List.copyOf(addedHosts);
    }

    /** Present if fewer ranks will do. */
    public Optional<SoftSizes> soft() {
        return Optional.ofNullable(soft);
    }

    public boolean displaysMap() {
        return keys.stream().anyMatch(own -> own.has("display_map"));
    }

    /** Returns the job, or refuses. */
    public JobRequest request() {
        List<ProgramSpec> programs = new ArrayList<>();
        for (int i = 0; i < wanted.size(); i++) {
            programs.add(program(wanted.get(i), keys.get(i)));
        }
        return new JobRequest(
                placement(),
                programs,
                job.environment(),
                job.conditions(),
                LaunchSpec.NO_RANK,
                Ranges.NONE,
                false,
                LaunchSpec.NO_RANK,
                job.tagged(),
                job.timestamped(),
                job.filePrefix(),
                job.layout(),
                job.forwardedSignals(),
                job.reportExits(),
                Duration.ZERO,
                job.stall(),
                job.reportBindings(),
                OptionalInt.empty(),
                preload(),
                null,
                job.report(),
                job.spawnOptions(),
                job.timeLimit());
    }

    private SoftSizes softSizes() {
        List<Integer> most = wanted.stream().map(OtherJobs.Program::ranks).toList();
        return new SoftSizes(
                most,
                keys.stream().map(own -> own.value("soft").map(Bytes::toString)).toList());
    }

    /** Returns null if no program has such options. */
    private @Nullable JobRequest read(Function<SpawnKeys, List<Bytes>> optionsOf) {
        List<List<Bytes>> options = keys.stream().map(optionsOf).toList();
        if (options.stream().allMatch(List::isEmpty)) {
            return null;
        }
        try {
            return job.spawnOptions()
                    .read(
                            options,
                            wanted.stream().map(OtherJobs.Program::command).toList(),
                            job.environment().copy().setAll(parent.variables()));
        } catch (Refusal e) {
            List<String> words = options.stream()
                    .distinct()
                    .flatMap(List::stream)
                    .map(Bytes::toString)
                    .toList();
            ProblemAndRemedy why =
                    ProblemAndRemedy.of(String.valueOf(e.getMessage()).replace(" (from the command line)", ""));
            throw new Refusal(
                    "its info keys stand for '" + String.join(" ", words) + "': " + why.problem(), why.remedy());
        }
    }

    private static @Nullable String hostfile(@Nullable JobRequest read, int program) {
        return read == null ? null : read.placement().programs().get(program).hostfile();
    }

    /** A program that names no other hosts runs on those that it adds. */
    private Part part(int program, @Nullable String hostfile, @Nullable String addedFile) {
        String hosts = wanted.get(program).hosts().orElse(null);
        String added = keys.get(program).value("add-host").map(Bytes::toString).orElse(null);
        if (added != null) {
            addedHosts.add(new Part(OptionalInt.empty(), added, null));
        }
        if (addedFile != null) {
            addedHosts.add(new Part(OptionalInt.empty(), null, addedFile));
        }
        OptionalInt ranks = OptionalInt.of(soft == null ? wanted.get(program).ranks() : soft.most(program));
        if (hosts != null || hostfile != null) {
            return new Part(ranks, hosts, hostfile);
        }
        // Beside a hostfile, a list would only pick among the file's hosts.
        return added != null && addedFile != null
                ? new Part(ranks, asList(addedFile) + added, null)
                : new Part(ranks, added, addedFile);
    }

    private static String asList(String hostfile) {
        StringBuilder list = new StringBuilder();
        for (Host host : HostSyntax.readFile("hostfile", hostfile)) {
            list.append(host.name()).append(host.basis() == Host.Basis.STATED ? ":" + host.slots() + "," : ",");
        }
        return list.toString();
    }

    private PlacementRequest placement() {
        PlacementRequest former = job.placement();
        Binding inherited =
                former.binding().inherited().withGpus(former.binding().gpus());
        if (asked == null) {
            return new PlacementRequest(
                    parts,
                    new Policy(List.of()),
                    PlacementRequest.Numbering.AS_MAPPED,
                    former.oversubscribe(),
                    former.noLocal(),
                    inherited);
        }
        PlacementRequest own = asked.placement();
        return new PlacementRequest(
                parts,
                own.policy(),
                own.numbering(),
                own.oversubscribe().or(former::oversubscribe),
                own.noLocal() || former.noLocal(),
                own.binding().orElse(inherited).withGpus(inherited.gpus()));
    }

    private @Nullable JobPreload preload() {
        JobPreload inherited = job.preload();
        JobPreload own = asked == null ? null : asked.preload();
        return inherited == null ? own : own == null ? inherited.asFiles() : own.withFilesOf(inherited);
    }

    private ProgramSpec program(OtherJobs.Program program, SpawnKeys own) {
        // MPI names the caller's folder, and the new job gets its own copy of a preloaded one.
        Bytes folder = program.directory()
                .filter(given -> job.preload() == null || !given.toLatin1().endsWith("/" + PreloadFolder.NAME))
                .map(given -> given.at(0) == '/'
                        ? given
                        : parent.directory().concat(Bytes.utf8("/")).concat(given))
                .orElse(parent.directory());
        Environment variables = parent.variables().copy().setAll(program.variables());
        if (own.has("env")) {
            own.requireVariables(job.environment().copy().setAll(variables));
        }
        own.value("ompi_prefix").ifPresent(prefix -> {
            prepend(variables, "PATH", prefix.concat(Bytes.utf8("/bin")));
            prepend(variables, "LD_LIBRARY_PATH", prefix.concat(Bytes.utf8("/lib")));
        });
        return new ProgramSpec(
                program.command(),
                variables,
                folder,
                parent.directoryRequired() || !folder.equals(parent.directory()),
                parent.rules());
    }

    private void prepend(Environment variables, String name, Bytes folder) {
        Bytes rest = job.environment().copy().setAll(variables).bytes(name);
        variables.set(
                name, rest == null || rest.isEmpty() ? folder : Bytes.join(List.of(folder, Bytes.utf8(":"), rest)));
    }
}
