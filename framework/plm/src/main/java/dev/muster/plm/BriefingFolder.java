package dev.muster.plm;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.services.Services;
import dev.muster.services.Worker;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One starter's private folder on a shared file system. Daemon 7 reads {@code 7/briefing}, writes {@code 7.out}, and
 * takes the removal of {@code 7} for the end of its input. The guardian removes it all if this process is killed.
 */
final class BriefingFolder {
    private static final Set<PosixFilePermission> PRIVATE_FILE = PosixFilePermissions.fromString("rw-------");
    private static final Set<PosixFilePermission> PRIVATE_FOLDER = PosixFilePermissions.fromString("rwx------");
    private static final int MAX_READ_BYTES = 64 << 10;
    private static final long LONGEST_PAUSE_MS = 1000;
    private static final long READS_PER_SECOND = 200;

    private final Path parent;
    private final Path root;
    private final Scratch scratch;
    /** Its order matters: a removal comes after the write that it undoes. */
    private final Worker worker;

    private final Set<Integer> daemons = new HashSet<>();
    /** Only the worker uses it. */
    private boolean made;

    BriefingFolder(Node node, Path shared) {
        parent = shared.toAbsolutePath();
        if (parent.toString().contains("\n")) {
            throw new Refusal("the name of the folder for briefings has a line break", "Choose another folder.");
        }
        scratch = Services.of(node).scratch().ofProcess();
        worker = Services.of(node).newWorker();
        root = scratch.reserve(parent);
    }

    String remedy() {
        return "Every host must also have the folder " + parent + ", and run its daemon as you.";
    }

    Path briefingFile(int index) {
        return ownFolder(index).resolve("briefing");
    }

    Path outputFile(int index) {
        return root.resolve(index + ".out");
    }

    private Path ownFolder(int index) {
        return root.resolve(Integer.toString(index));
    }

    /** The pause between two reads of one daemon's output, which grows with their number to spare the file server. */
    long longestPauseMs() {
        return Math.max(LONGEST_PAUSE_MS, daemons.size() * 1000L / READS_PER_SECOND);
    }

    void write(int index, Bytes briefing, Runnable written, Consumer<Refusal> failed) {
        daemons.add(index);
        worker.run(
                () -> write(index, briefing),
                written,
                problem -> failed.accept(problem instanceof Refusal refusal ? refusal : cannotWrite()));
    }

    private void write(int index, Bytes briefing) throws IOException {
        if (!made) {
            try {
                scratch.create(root);
            } catch (Refusal e) {
                // Its remedy is about TMPDIR.
                throw cannotWrite();
            }
            made = true;
        }
        Files.createDirectory(ownFolder(index), PosixFilePermissions.asFileAttribute(PRIVATE_FOLDER));
        Files.createFile(outputFile(index), PosixFilePermissions.asFileAttribute(PRIVATE_FILE));
        Path file = Files.createFile(briefingFile(index), PosixFilePermissions.asFileAttribute(PRIVATE_FILE));
        if (!PRIVATE_FOLDER.containsAll(Files.getPosixFilePermissions(file))) {
            throw new Refusal(
                    "the file system of " + parent + " does not keep a file private",
                    "Choose a folder on one that has Unix permissions.");
        }
        Files.write(file, briefing.toArray());
    }

    private Refusal cannotWrite() {
        return new Refusal(
                "cannot write the daemon's briefing in " + parent,
                "Choose a folder that exists, has room, is yours to write in, and is shared by all hosts.");
    }

    /** Gives whole lines of the daemon's output from the offset on. It gives none if the file cannot be read just now. */
    void read(int index, long offset, Consumer<Bytes> lines) {
        worker.call(
                () -> {
                    try (InputStream in = Files.newInputStream(outputFile(index))) {
                        in.skipNBytes(offset);
                        Bytes text = Bytes.wrap(in.readNBytes(MAX_READ_BYTES));
                        int end = text.lastIndexOf('\n') + 1;
                        return end == 0 && text.length() == MAX_READ_BYTES ? text : text.slice(0, end);
                    }
                },
                lines,
                _ -> lines.accept(Bytes.EMPTY));
    }

    /** Tells the daemon to end, while its output can still be read. */
    void dismiss(int index) {
        delete(ownFolder(index), () -> {});
    }

    void remove(int index) {
        daemons.remove(index);
        dismiss(index);
        delete(outputFile(index), () -> {});
    }

    void removeAll(Runnable done) {
        delete(root, done);
    }

    /** What cannot be deleted now is tried again when this process ends. */
    private void delete(Path path, Runnable done) {
        worker.run(() -> delete(path.toFile()), done, _ -> done.run());
    }

    private static void delete(File file) {
        if (!file.delete() && !Files.isSymbolicLink(file.toPath())) {
            for (File entry : Objects.requireNonNullElse(file.listFiles(), new File[0])) {
                delete(entry);
            }
            file.delete();
        }
    }
}
