package dev.muster.cli.dialect;

import static java.util.Objects.requireNonNull;

import dev.muster.cli.options.HelpShown;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.dialect.shared.Translation;
import dev.muster.dialect.shared.Vocabulary;
import dev.muster.server.node.Invocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's command line, in Muster's own options.
 *
 * @param dialect null if none is chosen
 * @param translation null for a line that needed none
 * @param typedOptions in a dialect, the words of each option as they were typed
 */
public record ReadLine(
        JobLine line,
        @Nullable Vocabulary dialect,
        @Nullable Translation translation,
        List<List<Bytes>> typedOptions) {
    /** Ends the command with the answer to {@code --help} or {@code --version}, if either was given. */
    public void answerQuestions(Invocation invocation, String usage) {
        if (dialect != null && Syntax.has(line.lines(), "version")) {
            throw new HelpShown(
                    Printer.print(dialect.dialect().version(invocation.product().version())));
        }
        line.syntax().answerQuestions(invocation, line.lines(), dialect == null ? usage : usageIn(dialect, usage));
    }

    private static String usageIn(Vocabulary dialect, String usage) {
        return usage + "This is Muster, taking the command line of "
                + dialect.dialect().launcher() + ".\n'muster info dialect " + dialect.name()
                + "' lists those options, which come before Muster's own:\n";
    }

    /** There is one for a line that has {@code --explain}. */
    public Explanation explanation() {
        return Explanation.of(dialect, requireNonNull(translation));
    }
}
