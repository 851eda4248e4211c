package dev.muster.cli.dist;

import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.signal.Signals;
import dev.muster.server.node.Invocation;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;

/** {@code muster dist}: builds a site's own distribution. */
public final class DistCommand {
    private static final String USAGE = """
            Usage: muster dist SITE_FILE -o DIR

            Builds the installation that a site file describes in DIR, and its archive beside DIR.
            There are examples in share/muster/sites.
            """;

    private DistCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        List<Option> options = List.of(
                Syntax.option("o", "DIR", "The installation to make (also --output)."),
                Syntax.option("output", "DIR", null),
                Syntax.option("jlink", "", "Add a Java runtime, so that the nodes need no Java."));
        Syntax.Arguments typed = Syntax.read(invocation, "dist", USAGE, options, arguments);
        List<String> files = typed.words();
        String remedy = "Write: muster dist SITE_FILE -o DIR";
        if (files.size() != 1) {
            throw new Refusal(
                    files.isEmpty() ? "no site file was named" : "'" + files.get(1) + "' is one argument too many",
                    remedy);
        }
        String folder = Syntax.single(typed.lines(), "o", "output")
                .filter(name -> !name.isEmpty())
                .orElseThrow(() -> new Refusal("no folder was named for the distribution", remedy));
        // Inherited as ignored, it would hide how the tools ended.
        Signals.restoreDefault(Signals.CHLD);
        Path archive = invocation
                .product()
                .buildDistribution(
                        Path.of(files.getFirst()),
                        Path.of(folder),
                        Syntax.has(typed.lines(), "jlink"),
                        warning -> System.err.print(StandardStreams.prefixed(warning)));
        return Printer.print(
                "installation: " + Path.of(folder).toAbsolutePath().normalize() + "\narchive: " + archive + "\n");
    }
}
