package dev.muster.filem.base;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.filem.PreloadList;
import dev.muster.files.PathBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What {@code --preload-files} and {@code --preload-binary} name.
 *
 * @param folder where relative names start
 */
public record PreloadRequest(List<Bytes> files, List<ProgramSearch> programs, Bytes folder) {
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;
    private static final Path ROOT = Path.of("/");

    /** A program as the user named it. {@code find} blocks, and gives its absolute path. */
    public record ProgramSearch(Bytes name, Supplier<Optional<Bytes>> find) {}

    /** A program that cannot be preloaded. */
    public static final class UnusableProgramException extends Exception {
        private static final long serialVersionUID = 1L;

        /** What a shell would exit with. */
        public final int status;

        UnusableProgramException(int status, Bytes program, String what) {
            super("the program '" + program + "' " + what);
            this.status = status;
        }
    }

    /** Takes lists of names between commas, with one character per byte, or refuses. */
    public static List<Bytes> names(List<String> lists) {
        List<Bytes> files = new ArrayList<>();
        for (String list : lists) {
            int before = files.size();
            for (String name : list.split(",", -1)) {
                if (!name.isBlank()) {
                    files.add(Bytes.latin1(name.strip()));
                }
            }
            if (files.size() == before) {
                throw new Refusal("--preload-files names no file", "Write --preload-files A,B.");
            }
        }
        return files;
    }

    /** Finds the files and names their copies, or refuses. It blocks. */
    public PreloadList locate() throws IOException, UnusableProgramException {
        Map<Bytes, Path> byName = new LinkedHashMap<>();
        for (ProgramSearch program : programs) {
            add(byName, find(program));
        }
        Set<Bytes> programNames = Set.copyOf(byName.keySet());
        for (Bytes file : files) {
            add(byName, PathBytes.resolve(file.at(0) == '/' ? ROOT : PathBytes.resolve(ROOT, folder), file));
        }
        return PreloadList.of(byName, programNames);
    }

    private Path find(ProgramSearch program) throws UnusableProgramException {
        Optional<Bytes> found = program.find.get();
        if (found.isEmpty()) {
            throw new UnusableProgramException(
                    NOT_FOUND, program.name, "was not found\n--preload-binary looks on PATH and in " + folder + ".");
        }
        Path source = PathBytes.resolve(ROOT, found.get());
        if (Files.isDirectory(source) || !Files.isExecutable(source)) {
            throw new UnusableProgramException(
                    NOT_EXECUTABLE,
                    program.name,
                    "cannot be executed\nIt must be a file with execute permission (chmod +x).");
        }
        return source;
    }

    private static void add(Map<Bytes, Path> byName, Path source) throws IOException {
        Path real = source.toRealPath();
        if (real.equals(ROOT)) {
            throw new IOException(source + " is the whole file system");
        }
        // A link lands under its own name, and "." or ".." under that of the folder.
        Bytes name = PathBytes.lastName(source.endsWith(".") || source.endsWith("..") ? real : source);
        Path other = byName.putIfAbsent(name, source);
        if (other != null && !Files.isSameFile(other, source)) {
            throw new Refusal(
                    "cannot preload both " + other + " and " + source + " as '" + name + "'",
                    "Rename one, or preload a folder that holds both.");
        }
    }
}
