package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.server.job.JobOrigin;
import dev.muster.server.job.ParsedJob;
import java.util.List;

/** Reads the command lines that clients send to a DVM. Each method refuses a bad one. */
public interface RequestParser {
    ParsedJob run(List<Bytes> arguments, JobOrigin origin);

    ParsedJob restart(List<Bytes> arguments, JobOrigin origin);

    DvmRequest dvm(List<Bytes> arguments);
}
