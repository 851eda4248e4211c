package dev.muster.pmi;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The other jobs of the run or DVM, as one job's {@link PmiSession} on one node reaches them. Answers come later on the
 * loop, and not at all once this job's ranks are gone.
 */
@ProviderType
public interface OtherJobs {
    /**
     * One program of a job to spawn.
     *
     * @param variables what it gets on top of its parent's
     * @param directory where it starts, if not where its parent did
     * @param hosts as for {@code --host}
     */
    record Program(
            List<Bytes> command, Environment variables, int ranks, Optional<Bytes> directory, Optional<String> hosts) {
        public static Program read(WireReader in) {
            return new Program(
                    in.list(WireReader::bytes),
                    Environment.read(in),
                    in.integer(),
                    Optional.of(in.bytes()).filter(given -> !given.isEmpty()),
                    Optional.of(in.text()).filter(given -> !given.isEmpty()));
        }

        public void write(WireWriter out) {
            variables.write(out.list(command, WireWriter::bytes));
            out.number(ranks).bytes(directory.orElse(Bytes.EMPTY)).text(hosts.orElse(""));
        }
    }

    /**
     * A program to spawn, with its other info keys.
     *
     * @param keys under Open MPI's names, such as {@code map_by}, each with all the values that it was given. One that the
     *     head does not know fails the spawn, so leave out those that are to be ignored.
     */
    record ProgramWithKeys(Program program, Map<String, List<Bytes>> keys) {}

    /** The rank that spawned a job, and what its protocol passed on. */
    record Parent(Namespace namespace, int rank, Bytes note) {}

    /** Starts a job in the free slots. {@code started} is called when all of its ranks have been started. */
    void spawn(int rank, List<Program> programs, Bytes note, Consumer<Namespace> started, Consumer<String> failed);

    /** The same for programs with info keys. */
    default void spawnWithKeys(
            int rank,
            List<ProgramWithKeys> programs,
            Bytes note,
            Consumer<Namespace> started,
            Consumer<String> failed) {
        throw new UnsupportedOperationException("this host takes no info keys");
    }

    Optional<Parent> parent();

    /** Answers with nothing if no such job runs. */
    void describe(String namespace, Consumer<Optional<Namespace>> reply);

    /** Makes a value known to all jobs, until this job ends. A key that is taken is not accepted. */
    void publish(String key, Bytes value, boolean readOnce, Consumer<Boolean> accepted);

    /** Waits that long for the key to be published. */
    void lookup(String key, Duration wait, Consumer<Optional<Bytes>> reply);

    /** Only the job that published a key can remove it. */
    void unpublish(String key, Consumer<Boolean> removed);

    /**
     * Exchanges data among ranks of several jobs. It is called once on each node that runs any of them, from any one
     * session there. It fails if one of the jobs ends.
     *
     * @param series tells apart fences over the same ranks that may overlap in time
     */
    void fence(
            String series,
            Map<String, Ranges> ranksByNamespace,
            Bytes contribution,
            Consumer<List<Bytes>> done,
            Consumer<String> failed);

    /** Puts a question to this protocol's session on the node of another job's rank. A job that has ended gives nothing. */
    void ask(String namespace, int rank, Bytes question, Consumer<Optional<Bytes>> reply);

    /**
     * Has this protocol's sessions {@linkplain PmiSession#receive receive} a message, on all nodes but this one. The messages
     * of one session keep their order.
     *
     * @param namespaces the jobs that get it, which may include this one; none stands for all that run
     */
    default void broadcast(List<String> namespaces, Bytes message) {
        throw new UnsupportedOperationException("this host carries no broadcasts");
    }
}
