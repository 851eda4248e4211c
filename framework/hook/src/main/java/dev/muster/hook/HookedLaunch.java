package dev.muster.hook;

import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import java.util.OptionalInt;
import org.osgi.annotation.versioning.ProviderType;

/** Ranks that start together: at a job's start, at a restart, or in a spawn. Any thread may call. */
@ProviderType
public interface HookedLaunch {
    /** Where all ranks are now. */
    Namespace namespace();

    /** The ranks that start, on all nodes. They are fewer than the namespace has if some are restarted alone. */
    Ranges ranks();

    /** The ranks' {@code MUSTER_EPOCH}, which is 0 at first and rises with each restart. */
    int epoch();

    /** How often the job may be restarted. It is empty if the user has left that to an errmgr that restarts. */
    OptionalInt maxRestarts();

    /** Tells the user something. The same text from many nodes is printed once. */
    void warn(String text);
}
