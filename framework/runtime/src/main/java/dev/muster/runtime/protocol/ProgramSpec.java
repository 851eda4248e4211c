package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.List;

/**
 * One of a job's programs.
 *
 * @param variables what it gets on top of the job's
 * @param directoryRequired whether the user named the folder
 */
public record ProgramSpec(
        List<Bytes> command, Environment variables, Bytes directory, boolean directoryRequired, VariableRules rules) {}
