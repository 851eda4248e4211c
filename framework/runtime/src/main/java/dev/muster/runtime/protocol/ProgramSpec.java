package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.services.Command;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One of a job's programs.
 *
 * @param variables what it gets on top of the job's
 * @param directoryRequired whether the user named the folder
 */
public record ProgramSpec(
        List<Bytes> command, Environment variables, Bytes directory, boolean directoryRequired, VariableRules rules) {
    /** Returns the programs and their arguments as they could be typed. */
    public static String commandLine(List<ProgramSpec> programs) {
        return programs.stream()
                .map(program -> Command.of(
                                program.command().stream().map(Bytes::toString).toList())
                        .toString())
                .collect(Collectors.joining(" : "));
    }
}
