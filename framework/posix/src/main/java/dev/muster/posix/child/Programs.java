package dev.muster.posix.child;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Finds programs and folders by names that need not be text. */
public final class Programs {
    private static final int EXISTS = 0;
    private static final int EXECUTABLE = 1;
    private static final Bytes SLASH = Bytes.utf8("/");
    private static final Bytes DEFAULT_PATH = Bytes.utf8("/usr/local/bin:/usr/bin:/bin");

    private Programs() {}

    /**
     * Looks for a name without a slash on {@code PATH}, and then in the folder, as mpirun does.
     *
     * @return the first that can be executed, else the first that exists
     */
    public static Optional<Bytes> find(Bytes name, Environment environment, Bytes directory) {
        return search(name, environment, directory, true);
    }

    /** Like {@link #find}, but as a shell does: for Muster's own helpers, which a stray file must not stand in for. */
    public static Optional<Bytes> findOnPath(Bytes name, Environment environment, Bytes directory) {
        return search(name, environment, directory, name.indexOf('/', 0) >= 0);
    }

    private static Optional<Bytes> search(Bytes name, Environment environment, Bytes directory, boolean inDirectory) {
        List<Bytes> candidates = new ArrayList<>();
        if (name.indexOf('/', 0) < 0) {
            Bytes path = Objects.requireNonNullElse(environment.bytes("PATH"), DEFAULT_PATH);
            for (String entry : path.toLatin1().split(":", -1)) {
                Bytes candidate = resolve(resolve(directory, Bytes.latin1(entry)), name);
                if (isExecutable(candidate)) {
                    return Optional.of(candidate);
                }
                candidates.add(candidate);
            }
        }
        Bytes here = inDirectory && !name.isEmpty() ? resolve(directory, name) : null;
        if (here != null && allows(here, EXECUTABLE)) {
            return Optional.of(here);
        }
        for (Bytes candidate : candidates) {
            if (allows(candidate, EXISTS) && !isFolder(candidate)) {
                return Optional.of(candidate);
            }
        }
        return here != null && allows(here, EXISTS) ? Optional.of(here) : Optional.empty();
    }

    /** Whether the path is a folder that this process may enter. */
    public static boolean isFolder(Bytes path) {
        return allows(path.concat(SLASH), EXECUTABLE);
    }

    static boolean isExecutable(Bytes file) {
        return allows(file, EXECUTABLE) && !isFolder(file);
    }

    public static Bytes resolve(Bytes directory, Bytes path) {
        if (path.indexOf('/', 0) == 0) {
            return path;
        }
        return directory.endsWith('/') ? directory.concat(path) : Bytes.join(List.of(directory, SLASH, path));
    }

    private static boolean allows(Bytes path, int mode) {
        try (Memory memory = new Memory()) {
            return Libc.ACCESS.attempt(memory.string(path), mode) == 0;
        }
    }
}
