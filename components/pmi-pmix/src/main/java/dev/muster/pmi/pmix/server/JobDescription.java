package dev.muster.pmi.pmix.server;

import static java.util.stream.Collectors.joining;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.pmi.LaunchDetails;
import dev.muster.pmi.pmix.abi.Infos;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Locality;
import dev.muster.pmi.pmix.abi.PmixVersion;
import dev.muster.pmi.pmix.abi.Proc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;

/** All that libpmix is told of a job on one node. It is immutable, since another thread reads it. */
public record JobDescription(Namespace namespace, Optional<Here> here) {
    /** In a larger job, libpmix is told of another node's rank only its node and its set. Libraries ask for no more. */
    static final int MAX_FULLY_DESCRIBED = 1024;

    /** In a larger job it is not told even that, since each rank that it knows costs the daemon and every local rank 2 KB. */
    static final int MAX_MAPPED = 65_536;

    /**
     * What only a job with ranks on this node has. The node ranks are those of its local ranks.
     *
     * @param hostName the job's name for the node
     * @param ownName the node's name for itself
     */
    record Here(
            int node,
            String hostName,
            String ownName,
            int daemon,
            List<Integer> nodeRanks,
            boolean oversubscribed,
            LaunchDetails details,
            Optional<Proc> parent,
            Path folder,
            Path serverFolder,
            ProcessSets processSets) {}

    /** Returns how many ranks each program has, with spaces between the numbers. */
    public static String programSizes(Namespace job) {
        StringJoiner sizes = new StringJoiner(" ");
        for (int size : job.programSizes()) {
            sizes.add(Integer.toString(size));
        }
        return sizes.toString();
    }

    /** Returns each program's first rank, with spaces between the numbers. */
    public static String firstRanks(Namespace job) {
        StringJoiner ranks = new StringJoiner(" ");
        int first = 0;
        for (int size : job.programSizes()) {
            ranks.add(Integer.toString(first));
            first += size;
        }
        return ranks.toString();
    }

    /** Joins arguments as Open MPI does, with spaces and no quoting. */
    public static Bytes spaced(List<Bytes> arguments) {
        StringJoiner joined = new StringJoiner(" ");
        for (Bytes argument : arguments) {
            joined.add(argument.toLatin1());
        }
        return Bytes.latin1(joined.toString());
    }

    int[] localRanks() {
        return here.isPresent() ? namespace.map().ranksOn(here.get().node()) : new int[0];
    }

    Infos toInfos(Library library) {
        Infos infos = ofJob(library);
        here.ifPresent(local -> addLocal(local, infos, library));
        Locality locality = new Locality(library);
        int[] placed = new int[namespace.nodes().size()];
        int first = 0;
        for (int program = 0; program < namespace.programSizes().size(); program++) {
            int end = first + namespace.programSizes().get(program);
            Optional<String> setName =
                    here.isPresent() ? here.get().processSets().nameOf(program) : Optional.empty();
            boolean described = false;
            for (int rank = first; rank < end; rank++) {
                int node = namespace.map().nodeOf(rank);
                int localRank = placed[node]++;
                Here local = here.isPresent() && here.get().node() == node ? here.get() : null;
                // Once it is given anything about one rank, libpmix derives only the host's name of any from the maps.
                if (local == null && namespace.size() > MAX_FULLY_DESCRIBED) {
                    // It turns every rank away if it knows nothing of the last.
                    if (namespace.size() <= MAX_MAPPED || rank == namespace.size() - 1) {
                        Infos brief = new Infos(library).rank("pmix.rank", rank).uint32("pmix.nodeid", node);
                        if (setName.isPresent()) {
                            brief.uint32("pmix.appnum", program).text("pmix.pset.nm", setName.get());
                            described = true;
                        }
                        infos.nested("pmix.pdata", brief);
                    }
                    continue;
                }
                Infos ofRank = new Infos(library)
                        .rank("pmix.rank", rank)
                        .rank("pmix.grank", rank)
                        .uint32("pmix.appnum", program)
                        .rank("pmix.apprank", rank - first)
                        .uint16("pmix.lrank", localRank)
                        // Only its own node knows a rank's node rank, and only there does it matter.
                        .uint16(
                                "pmix.nrank",
                                local == null ? localRank : local.nodeRanks().get(localRank))
                        .uint32("pmix.nodeid", node);
                if (local != null) {
                    addLocal(local, rank, ofRank, locality);
                }
                setName.ifPresent(name -> ofRank.text("pmix.pset.nm", name));
                infos.nested("pmix.pdata", ofRank);
                described = true;
            }
            if (described) {
                infos.nested("pmix.app.arr", ofProgram(program, first, library));
            }
            first = end;
        }
        return infos;
    }

    private Infos ofJob(Library library) {
        // Open MPI's MPI-IO chooses its aggregators by this.
        boolean byNode = namespace.size() > namespace.nodes().size()
                && namespace.map().nodeOf(0) != namespace.map().nodeOf(1);
        Infos infos = new Infos(library)
                // libpmix keeps one universe size for each session, so each job is a session. This must come first.
                .uint32("pmix.session.id", namespace.name().hashCode() & Integer.MAX_VALUE)
                .text("pmix.jobid", namespace.name())
                .rank("pmix.offset", 0)
                .uint32("pmix.job.size", namespace.size())
                .uint32("pmix.max.size", Math.max(namespace.size(), namespace.universeSize()))
                .uint32("pmix.job.napps", namespace.programSizes().size())
                .text("OMPI_APP_SIZES", programSizes(namespace))
                .text("OMPI_FIRST_RANKS", firstRanks(namespace))
                .text("pmix.mapby", byNode ? "BYNODE" : "BYSLOT")
                .text("pmix.rankby", byNode ? "NODE" : "SLOT")
                .uint32("pmix.num.nodes", namespace.nodes().size())
                .flag("pmix.fqdn", true);
        if (namespace.size() <= MAX_MAPPED) {
            infos.text("pmix.nmap", asMap(String.join(",", namespace.nodes()), library))
                    .text("pmix.pmap", asMap(ranksByNode(), library));
        }
        return namespace.universeSize() > 0 ? infos.uint32("pmix.univ.size", namespace.universeSize()) : infos;
    }

    /** Before 4.2, libpmix drops a plain list without a word. */
    private static String asMap(String list, Library library) {
        return library.version().isBefore(PmixVersion.V4_2) ? "pmix[" + list + "]" : list;
    }

    private String ranksByNode() {
        List<StringBuilder> ranksOfNodes = new ArrayList<>();
        namespace.nodes().forEach(_ -> ranksOfNodes.add(new StringBuilder()));
        for (int rank = 0; rank < namespace.size(); rank++) {
            StringBuilder ranks = ranksOfNodes.get(namespace.map().nodeOf(rank));
            ranks.append(ranks.isEmpty() ? "" : ",").append(rank);
        }
        return String.join(";", ranksOfNodes);
    }

    private Infos ofProgram(int program, int firstRank, Library library) {
        Infos infos = new Infos(library)
                .uint32("pmix.appnum", program)
                .uint32("pmix.app.size", namespace.programSizes().get(program))
                .rank("pmix.aldr", firstRank);
        // A client of libpmix 5 looks for it here, and one of 4.2 among the keys of the rank.
        here.flatMap(local -> local.processSets().nameOf(program)).ifPresent(name -> infos.text("pmix.pset.nm", name));
        here.map(Here::details)
                .filter(details -> !details.command(program).isEmpty())
                .ifPresent(details -> infos.text("pmix.app.argv", spaced(details.command(program)))
                        .text("pmix.wdir", details.directory(program)));
        return infos;
    }

    private void addLocal(Here local, Infos job, Library library) {
        String folder = PmixFolders.ofRanks(local.folder()).toString();
        job.text("pmix.tmpdir", folder).text("pmix.nsdir", folder).flag("pmix.tdir.rmclean", true);
        local.parent().ifPresent(parent -> job.flag("pmix.spawned", true).proc("pmix.parent", parent));

        int[] ranks = localRanks();
        Infos node = new Infos(library)
                .text("pmix.hname", local.hostName())
                .uint32("pmix.nodeid", local.node())
                // libpmix takes two nodes that share a name for one.
                .text("pmix.alias", namespace.nodes().contains(local.ownName()) ? local.hostName() : local.ownName())
                .text(
                        "pmix.lpeers",
                        Arrays.stream(ranks).mapToObj(Integer::toString).collect(joining(",")))
                .rank("pmix.lldr", ranks[0])
                .uint32("pmix.local.size", ranks.length)
                .uint32("pmix.node.size", Math.max(ranks.length, local.details().ranksOnNode()))
                .procs(
                        "pmix.lprocs",
                        Arrays.stream(ranks)
                                .mapToObj(rank -> new Proc(namespace.name(), rank))
                                .toList());
        physicalMemory().ifPresent(bytes -> node.uint64("pmix.pmem", bytes));
        // Open MPI 5 only tests whether the key is there, and then yields whatever its parameter says.
        if (local.oversubscribed() && !local.details().yieldingRefused()) {
            node.flag("pmix.ndosub", true);
        }
        job.nested("pmix.node.arr", node);
    }

    private static void addLocal(Here local, int rank, Infos infos, Locality locality) {
        infos.text("pmix.hname", local.hostName())
                .text("pmix.pdir", PmixFolders.ofRank(local.folder(), rank).toString())
                .uint32("pmix.reinc", local.details().epoch());
        Ranges cpus = local.details().cpus(rank);
        if (!cpus.isEmpty()) {
            locality.describe(cpus, infos);
        }
    }

    private static OptionalLong physicalMemory() {
        try {
            for (String line : Files.readAllLines(Path.of("/proc/meminfo"))) {
                if (line.startsWith("MemTotal:") && line.endsWith(" kB")) {
                    return OptionalLong.of(1024
                            * Long.parseLong(line.substring("MemTotal:".length(), line.length() - " kB".length())
                                    .strip()));
                }
            }
            return OptionalLong.empty();
        } catch (IOException | NumberFormatException e) {
            return OptionalLong.empty();
        }
    }
}
