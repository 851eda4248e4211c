package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.job.SpawnOptions;
import dev.muster.server.job.Caller;
import java.util.List;

/** Reads a spawn's options with the parser of {@code muster run}, so that a key and its option cannot differ. */
record SpawnLine(Caller caller) implements SpawnOptions {
    @Override
    public JobRequest read(List<List<Bytes>> options, List<List<Bytes>> commands, Environment environment) {
        JobLine line = JobLine.of(JobLine.empty("run", List.of()).syntax(), options, commands, List.of(), List.of());
        return JobOptions.request(line, environment, List.of(), caller);
    }
}
