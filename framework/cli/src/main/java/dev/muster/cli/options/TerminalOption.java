package dev.muster.cli.options;

import dev.muster.core.Refusal;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** Reads {@code --tty}, on a line that has it. */
final class TerminalOption {
    private static final List<String> FILE_OPTIONS =
            List.of("output-filename", OutputOptions.OUTPUT_FILE, OutputOptions.ERROR_FILE);

    private TerminalOption() {}

    /** Returns the rank that is to have the terminal, or {@link LaunchSpec#NO_RANK}. It refuses options that cannot go with it. */
    static int rank(List<CommandLine> lines) {
        String text = Syntax.single(lines, "tty").orElseThrow();
        if (text.equalsIgnoreCase("none")) {
            return LaunchSpec.NO_RANK;
        }
        if (!text.matches("[0-9]{1,9}")) {
            throw new Refusal(
                    "--tty is '" + text + "', which is no rank",
                    "Name the one rank that is to have the terminal, as in --tty 0, or 'none'.");
        }
        if (Syntax.has(lines, "stdin")) {
            throw new Refusal(
                    "--tty is given beside --stdin",
                    "Drop --stdin: the rank with the terminal reads all that is typed.");
        }
        for (String option : FILE_OPTIONS) {
            if (Syntax.has(lines, option)) {
                throw new Refusal(
                        "--tty is given beside --" + option + ", whose files would lack that rank's output",
                        "Drop one of them. With --tty, > FILE takes the output of the other ranks.");
            }
        }
        return Integer.parseInt(text);
    }
}
