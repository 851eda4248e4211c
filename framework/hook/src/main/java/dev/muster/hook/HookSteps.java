package dev.muster.hook;

import dev.muster.services.Command;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Takes the steps of one hook for one job in one place. They run one at a time and off the loop, and each sees what the
 * earlier ones wrote. A step that outlasts its deadline is interrupted, and has failed. One that throws has failed too,
 * which gives the job status 125. The user reads the message of a {@link dev.muster.core.Refusal} as it stands.
 */
@ProviderType
public interface HookSteps {
    /** What runs before a job. */
    @ConsumerType
    @FunctionalInterface
    interface Prolog {
        void run() throws Exception;
    }

    /** What runs after a job. */
    @ConsumerType
    @FunctionalInterface
    interface Epilog {
        void run(JobOutcome outcome) throws Exception;
    }

    /** Adds a prolog. If it fails, no later one runs here, and no rank starts. It is interrupted if the job ends first. */
    void prolog(Prolog prolog);

    /**
     * Adds an epilog, which runs once when the ranks are gone, provided that this hook's turn had come among the prologs. So
     * it must cope with a prolog of its own that failed half way. Epilogs run in reverse order, and each although another fails.
     */
    void epilog(Epilog epilog);

    /** Adds an epilog, with a command that runs in its place if Muster's process here is killed before the epilog begins. */
    void epilog(Epilog epilog, Command ifKilled);
}
