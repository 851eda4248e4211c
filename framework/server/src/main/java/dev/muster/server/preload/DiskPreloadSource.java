package dev.muster.server.preload;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.ChunkSender;
import dev.muster.errmgr.Failure;
import dev.muster.files.FileTasks;
import dev.muster.files.PathBytes;
import dev.muster.files.TreeReader;
import dev.muster.files.TreeWalk;
import dev.muster.posix.Programs;
import dev.muster.runtime.preload.PreloadSource;
import dev.muster.runtime.protocol.ProgramSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The files of {@code --preload-files} and the programs of {@code --preload-binary}, on the head's disk. */
public final class DiskPreloadSource implements PreloadSource {
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;
    private static final Path ROOT = Path.of("/");
    private static final String REMEDY = "Check the names after --preload-files, and the files' permissions.";

    private final List<Bytes> files = new ArrayList<>();
    private final List<ProgramSpec> programs;
    private final Environment environment;
    private final Bytes folder;
    private boolean holdsPrograms;

    /** What the user named, by the name of its copy. The check fills these. */
    private Map<Bytes, Path> roots = Map.of();

    private Set<Bytes> programNames = Set.of();

    /**
     * Touches no file yet.
     *
     * @param lists names between commas, with one character per byte
     * @param programs those to send
     * @param folder where relative names start
     */
    public DiskPreloadSource(List<String> lists, List<ProgramSpec> programs, Environment environment, Bytes folder) {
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
        this.programs = programs;
        holdsPrograms = !programs.isEmpty();
        this.environment = environment;
        this.folder = folder;
    }

    @Override
    public boolean holdsPrograms() {
        return holdsPrograms;
    }

    @Override
    public PreloadSource asFiles() {
        DiskPreloadSource copy = new DiskPreloadSource(List.of(), programs, environment, folder);
        copy.files.addAll(files);
        copy.holdsPrograms = false;
        return copy;
    }

    @Override
    public void check(Node node, Runnable good, Consumer<Failure> bad) {
        new FileTasks(node)
                .run(
                        () -> findFault(node),
                        fault -> fault.ifPresentOrElse(bad, good),
                        reason -> bad.accept(Failure.of(unreadable(reason), "")));
    }

    private Optional<Failure> findFault(Node node) throws IOException {
        Map<Bytes, Path> byName = new LinkedHashMap<>();
        try {
            for (ProgramSpec program : programs) {
                Bytes name = program.command().getFirst();
                Optional<Bytes> found = Programs.find(name, environment.copy().setAll(program.variables()), folder);
                if (found.isEmpty()) {
                    return fault(
                            NOT_FOUND, name, "was not found\n--preload-binary looks on PATH and in " + folder + ".");
                }
                Path source = pathOf(found.get());
                if (Files.isDirectory(source) || !Files.isExecutable(source)) {
                    return fault(
                            NOT_EXECUTABLE,
                            name,
                            "cannot be executed\nIt must be a file with execute permission (chmod +x).");
                }
                add(byName, source);
            }
            programNames = Set.copyOf(byName.keySet());
            for (Bytes file : files) {
                add(byName, pathOf(Programs.resolve(folder, file)));
            }
            roots = byName;
            walk(node).visitAll();
            return Optional.empty();
        } catch (Refusal e) {
            return Optional.of(Failure.of(e, ""));
        }
    }

    private static Optional<Failure> fault(int status, Bytes program, String what) {
        return Optional.of(
                new Failure(Failure.Kind.OTHER, status, Ranges.NONE, "", "the program '" + program + "' " + what, ""));
    }

    private static Path pathOf(Bytes absolute) {
        return PathBytes.resolve(ROOT, absolute.slice(1));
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

    private static Refusal unreadable(String reason) {
        return new Refusal("cannot preload: " + reason, REMEDY);
    }

    private TreeWalk walk(Node node) {
        return new TreeWalk(roots, new PreloadRule(programNames, DiskPreloadTarget.parentOn(node)));
    }

    @Override
    public ChunkSender.Source open(Node node, Consumer<Refusal> failed) {
        return new TreeReader(new FileTasks(node), walk(node), reason -> failed.accept(unreadable(reason)));
    }
}
