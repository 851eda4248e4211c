package dev.muster.runtime.job;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.List;

/** Reads the options of {@code muster run} that a spawn's info keys stand for, as if they were typed where the job was. */
public interface SpawnOptions {
    /** Takes the options and the command of each program, or refuses. */
    JobRequest read(List<List<Bytes>> options, List<List<Bytes>> commands, Environment environment);
}
