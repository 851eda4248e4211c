package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.dvm.ControlMessages.OfferJob;
import dev.muster.server.job.JobOrigin;
import dev.muster.server.job.ParsedJob;
import java.util.List;

/** Reads the command lines that clients send to a DVM. Each method refuses a bad one. */
public interface RequestParser {
    /**
     * An offered job, with what its dialect has found amiss.
     *
     * @param named whether it has {@code --dvm}; if not, its user expects a plain run
     */
    record OfferedLine(ParsedJob job, boolean named, List<String> warnings) {}

    ParsedJob run(List<Bytes> arguments, JobOrigin origin);

    ParsedJob restart(List<Bytes> arguments, JobOrigin origin);

    /** Refuses a line that is not one job for this DVM, by its {@code --dvm} or else by the caller's variable. */
    OfferedLine offered(OfferJob offer, JobOrigin origin);

    DvmRequest dvm(List<Bytes> arguments);
}
