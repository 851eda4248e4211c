package dev.muster.pmi.pmi2;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.KeyValueSpace;
import dev.muster.pmi.OtherJobs;
import dev.muster.pmi.PmiSpawn;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The other jobs whose keys one node's ranks may read: the parent, the children, and those that a rank has connected to. */
final class ConnectedJobs {
    private final OtherJobs others;
    private final Set<String> ids = new HashSet<>();
    private final Optional<String> spawner;
    private final Map<String, String> preputs;

    ConnectedJobs(OtherJobs others) {
        this.others = others;
        // A job that was spawned through PMIx has no note, and no parent that it could reach.
        Optional<OtherJobs.Parent> parent =
                others.parent().filter(given -> !given.note().isEmpty());
        spawner = parent.map(given -> given.namespace().name());
        preputs = parent.map(given -> PmiSpawn.preputsIn(given.note())).orElse(Map.of());
        spawner.ifPresent(ids::add);
    }

    Optional<String> spawner() {
        return spawner;
    }

    /** Returns what the spawner has put for this job. */
    @Nullable
    String preput(String key) {
        return preputs.get(key);
    }

    boolean knows(String id) {
        return ids.contains(id);
    }

    void add(String id) {
        ids.add(id);
    }

    /** Replies whether such a job runs. */
    void connect(String id, Consumer<Boolean> reply) {
        others.describe(namespaceOf(id), job -> {
            job.ifPresent(_ -> add(id));
            reply.accept(job.isPresent());
        });
    }

    /** Asks the node of the job's first rank, which has all that was put before the job's last fence. */
    void get(String id, String key, Consumer<Optional<String>> reply, Runnable ended) {
        others.ask(
                namespaceOf(id),
                0,
                Bytes.latin1(key),
                answer -> answer.ifPresentOrElse(
                        values -> reply.accept(new WireReader(values)
                                .list(WireReader::text).stream().findFirst()),
                        ended));
    }

    /** Returns the answer to another job's {@link #get}. The space is null until a rank has joined one. */
    static Bytes answer(@Nullable KeyValueSpace space, Bytes question) {
        Optional<String> value = space == null ? Optional.empty() : space.get(question.toLatin1());
        return new WireWriter().list(value.stream().toList(), WireWriter::text).toBytes();
    }

    /** The id of a later program of a job that runs several ends in that program's number. */
    private static String namespaceOf(String id) {
        return id.replaceFirst("\\.\\d+$", "");
    }
}
