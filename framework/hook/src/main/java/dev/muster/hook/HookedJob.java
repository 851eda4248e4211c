package dev.muster.hook;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A job as it was when it first came to this place. On a node that only a spawn has reached, the hosts, ranks and program are
 * those of the spawn. Any thread may call.
 */
@ProviderType
public interface HookedJob {
    /** The ranks' {@code MUSTER_JOB}, which restarts and spawned jobs keep. It is fit for a file's name. */
    String id();

    /** The login name of the user, on the head. */
    String user();

    /** The hosts that have ranks, by the names that the job uses. */
    List<String> hosts();

    /** The number of ranks on all hosts. */
    int size();

    /** This node's name among the {@link #hosts}. For the head's own steps it is what that machine calls itself. */
    String host();

    /** The ranks on this node. For the head's own steps there are none. */
    Ranges ranksHere();

    /** The first program's working folder. It is an absolute path, which this node may lack. */
    Bytes directory();

    /** For each of the job's programs, of which there is at least one, its name and then its arguments. */
    List<List<Bytes>> commands();

    /** A copy of the variables that the user gave to the first program. */
    Environment environment();
}
