package dev.muster.dist;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.ShellWords;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gives each dialect of a distribution its commands and its modulefile, as altered copies of those without a dialect. */
final class DialectCommands {
    private static final String PLAIN_FOLDER = "/mpi/bin";
    private static final String PLAIN_MODULE = "share/modulefiles/muster-mpirun";

    private DialectCommands() {}

    /** Whether a path in an installation is one that {@link #write} makes. */
    static boolean isWritten(String path) {
        return path.matches("mpi/[^/]+/bin/.*") || path.startsWith(PLAIN_MODULE + "-");
    }

    static void write(Catalog catalog, Path home) throws IOException {
        for (ComponentInfo component : catalog.ranked(Dialect.FRAMEWORK)) {
            String dialect = component.name();
            Map<String, List<String>> commands = ((Dialect) catalog.load(component)).commands();
            for (Map.Entry<String, List<String>> command : commands.entrySet()) {
                writeCommand(home, dialect, command.getKey(), command.getValue());
            }
            String module = Files.readString(home.resolve(PLAIN_MODULE));
            if (!commands.containsKey("mpirun") && !commands.containsKey("mpiexec")) {
                // It can be loaded beside any of the others.
                module = module.replaceFirst("(?m)^conflict .*\n\n", "")
                        .replace("the MPI library's module", "that of the real launcher");
            }
            Files.writeString(
                    home.resolve(PLAIN_MODULE + "-" + dialect),
                    module.replace(PLAIN_FOLDER, folderOf(dialect))
                            .replace("mpirun and mpiexec", "commands of the dialect " + dialect));
        }
    }

    /** The choice is an option rather than a variable, so that the ranks, and a launcher that they start, do not inherit it. */
    private static void writeCommand(Path home, String dialect, String name, List<String> implied) throws IOException {
        if (!name.matches("\\w[\\w.+-]*")) {
            throw new Refusal(
                    "the dialect '" + dialect + "' cannot have a command called '" + name + "'",
                    "Let its commands() return plain file names.");
        }
        String arguments =
                ShellWords.join(Stream.concat(Stream.of("run", "--mca", "dialect", dialect), implied.stream())
                        .map(Bytes::utf8)
                        .toList());
        Path plain = Path.of(home + PLAIN_FOLDER, "mpirun");
        Path command =
                Files.createDirectories(Path.of(home + folderOf(dialect))).resolve(name);
        Files.writeString(
                command,
                Files.readString(plain)
                        .replace(PLAIN_FOLDER, folderOf(dialect))
                        .replace("set -- run", "set -- " + arguments));
        Files.setPosixFilePermissions(command, Files.getPosixFilePermissions(plain));
    }

    private static String folderOf(String dialect) {
        return "/mpi/" + dialect + "/bin";
    }
}
