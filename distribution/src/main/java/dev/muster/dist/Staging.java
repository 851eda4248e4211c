package dev.muster.dist;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Refusal;
import dev.muster.posix.child.ScratchFolders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;

/** A hidden folder beside the destination, where a distribution is made. It moves into place whole, or not at all. */
final class Staging implements AutoCloseable {
    private final Path destination;
    private final Path archive;
    private final Path scratch;
    private final Thread onSignal = new Thread(this::abandon);

    Staging(Path wanted, String version) throws IOException {
        destination = Files.exists(wanted)
                ? wanted.toRealPath()
                : wanted.toAbsolutePath().normalize();
        archive = Path.of(destination + "-" + version + ".tar.gz");
        if (destination.toString().contains(":")) {
            throw new Refusal(
                    "Java cannot load from " + destination + ", which has a ':' in it", "Choose another folder.");
        }
        refuseToClobber();
        scratch = Files.createTempDirectory(
                Files.createDirectories(requireNonNull(destination.getParent())), ".muster-dist");
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    /** The installation in the making. */
    Path home() {
        return scratch.resolve("new").resolve(destination.getFileName());
    }

    Path newFolder() throws IOException {
        return Files.createTempDirectory(scratch, "work");
    }

    /** Packs the archive, puts it and the installation in their places, and returns the archive. */
    Path publish() throws IOException {
        Path packed = scratch.resolve("archive");
        Tool.run(
                scratch.resolve("new"),
                List.of(
                        "tar",
                        "-c",
                        "-I",
                        "gzip -1",
                        "--owner=0",
                        "--group=0",
                        "--numeric-owner",
                        "-f",
                        packed.toString(),
                        "--",
                        destination.getFileName().toString()));
        refuseToClobber();
        replace(packed);
        return archive;
    }

    private synchronized void replace(Path packed) throws IOException {
        Path former = scratch.resolve("former");
        if (Files.exists(destination)) {
            Files.move(destination, former, StandardCopyOption.ATOMIC_MOVE);
        }
        try {
            Files.move(packed, archive, StandardCopyOption.ATOMIC_MOVE);
            Files.move(home(), destination, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            if (Files.exists(former)) {
                Files.move(former, destination);
            }
            throw e;
        }
    }

    private void refuseToClobber() throws IOException {
        String remedy = "Choose another folder with -o, or move that away.";
        boolean isFolder = Files.isDirectory(destination);
        if (!isFolder && Files.exists(destination, LinkOption.NOFOLLOW_LINKS)) {
            throw new Refusal(destination + " is there already, and is no folder", remedy);
        }
        Optional<String> foreign = isFolder ? Inventory.foreignFile(destination) : Optional.empty();
        if (foreign.isPresent()) {
            throw new Refusal(
                    destination + " holds " + foreign.get() + ", which 'muster dist' did not write, and would be lost",
                    remedy);
        }
        if (Files.exists(archive, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(destination.resolve("lib"))) {
            throw new Refusal(archive + " is there already, without the installation that it was made from", remedy);
        }
    }

    private synchronized void abandon() {
        // What the main thread would say from here on is only a consequence.
        System.err.close();
        Tool.endRunning();
        // Renamed first, since the main thread may still be writing.
        File doomed = new File(scratch + ".gone");
        ScratchFolders.remove(scratch.toFile().renameTo(doomed) ? doomed : scratch.toFile());
    }

    @Override
    public synchronized void close() {
        ScratchFolders.remove(scratch.toFile());
    }
}
