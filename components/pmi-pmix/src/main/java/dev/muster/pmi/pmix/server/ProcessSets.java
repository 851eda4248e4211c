package dev.muster.pmi.pmix.server;

import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The names that the user has given to a job's programs, by which MPI sessions find their ranks. */
public final class ProcessSets {
    private final Namespace job;
    private final List<String> names;

    ProcessSets(Namespace job, String given) {
        this.job = job;
        names = given.isEmpty() ? List.of() : List.of(given.split(",", -1));
    }

    /** A spawned job has its parent's parameters, and other programs. */
    static ProcessSets of(Node node, PmiHost host) {
        return new ProcessSets(
                host.namespace(), host.others().parent().isPresent() ? "" : node.get(Library.PROCESS_SETS));
    }

    /** Refuses names that no program would have. */
    void check() {
        if (names.size() > job.programSizes().size()) {
            throw new Refusal(
                    Library.PROCESS_SETS.name() + " has " + names.size() + " names, and the job has fewer programs: "
                            + job.programSizes().size(),
                    "Give each program at most one name.");
        }
    }

    /** Once any program has a name, the others have an empty one: Open MPI fails if a rank has none. */
    Optional<String> nameOf(int program) {
        return names.isEmpty() ? Optional.empty() : Optional.of(program < names.size() ? names.get(program) : "");
    }

    public List<String> names() {
        return names.stream().filter(name -> !name.isEmpty()).distinct().toList();
    }

    public List<Proc> members(String name) {
        return IntStream.range(0, name.isEmpty() ? 0 : job.size())
                .filter(rank -> nameOf(job.programOf(rank)).equals(Optional.of(name)))
                .mapToObj(rank -> new Proc(job.name(), rank))
                .toList();
    }
}
