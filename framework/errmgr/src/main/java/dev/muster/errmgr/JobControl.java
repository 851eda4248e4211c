package dev.muster.errmgr;

import org.osgi.annotation.versioning.ProviderType;

/** What an {@link Errmgr} can do to a job. */
@ProviderType
public interface JobControl {
    /** Ends every rank, unless the job is ending already. The exit status is that of the first failure. */
    void abort();
}
