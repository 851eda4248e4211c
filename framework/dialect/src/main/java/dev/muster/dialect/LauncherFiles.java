package dev.muster.dialect;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the configuration files that a launcher reads without being told to. Each result is a path for {@code TextFile}. */
public final class LauncherFiles {
    private LauncherFiles() {}

    /** Returns the file, if it is a regular one that can be read. A relative name starts from the caller's folder. */
    public static Optional<String> existing(Request request, String name) {
        try {
            String file = request.fileToRead("configuration file", name);
            Path path = FileNames.path(file);
            return Files.isRegularFile(path) && Files.isReadable(path) ? Optional.of(file) : Optional.empty();
        } catch (Refusal e) {
            return Optional.empty();
        }
    }

    /** Returns a file in the folder that one of the caller's variables names, such as {@code HOME}. */
    public static Optional<String> under(Request request, String variable, String name) {
        Bytes folder = request.environment().bytes(variable);
        return folder == null || folder.isEmpty()
                ? Optional.empty()
                : existing(request, FileNames.decode(folder.toArray()) + "/" + name);
    }

    /**
     * Returns a file in the {@code etc} of the installation that comes first on the caller's {@code PATH}.
     *
     * @param program one that each installation of that launcher has in its {@code bin}
     * @param ofSystem the file's path for an installation in {@code /usr}
     */
    public static Optional<String> installed(Request request, String program, String name, String ofSystem) {
        for (String folder : request.environment().text("PATH").orElse("").split(":", -1)) {
            if (folder.startsWith("/") && new File(folder, program).canExecute()) {
                boolean system = folder.equals("/usr/bin") || folder.equals("/bin");
                return existing(request, system ? ofSystem : new File(folder).getParent() + "/etc/" + name);
            }
        }
        return Optional.empty();
    }
}
