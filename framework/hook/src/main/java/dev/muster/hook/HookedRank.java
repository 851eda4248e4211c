package dev.muster.hook;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** A rank that is about to start. Use it only within the step that gets it. */
@ProviderType
public interface HookedRank {
    int rank();

    /** Its position among the job's ranks on this node, from 0. */
    int localRank();

    /** How many ranks the job has on this node. */
    int localSize();

    /** Where all ranks are now, which a restart or a spawn may have changed since the prolog. */
    Namespace namespace();

    /** The CPUs that it will be bound to, or none if it is not bound. */
    Ranges cpus();

    /**
     * The GPUs that {@code --gpus-per-rank} has given it, or none. They have the numbers by which the rank's own libraries know
     * them, so they count from 0 where it sees no others.
     */
    Ranges gpus();

    /** Its variables, to read and to change. Those by which it reaches PMI and its snapshots are added afterwards. */
    Environment environment();

    /** Its program and arguments, without any wrapper. */
    List<Bytes> command();

    /** Has this command start in its place, with the rank's own as further arguments. An earlier wrapper stays outside. */
    void wrap(List<Bytes> wrapper);
}
