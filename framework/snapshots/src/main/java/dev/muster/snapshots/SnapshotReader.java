package dev.muster.snapshots;

import dev.muster.core.Refusal;
import dev.muster.files.disk.Disk;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the complete snapshots in a folder. It needs no lock, changes nothing, and blocks. */
public record SnapshotReader(Path folder) {
    /**
     * What checking a snapshot showed.
     *
     * @param snapshot absent if even its metadata is damaged
     */
    public record Verdict(Optional<Snapshot> snapshot, Optional<String> damage) {}

    private static final Pattern NAME = Pattern.compile("snapshot-(0|[1-9][0-9]{0,8})-(0|[1-9][0-9]{0,18})");

    /** Returns the snapshots there, the oldest first, or refuses if the folder cannot be read. */
    public NavigableSet<SnapshotId> list() {
        try {
            return scan();
        } catch (IOException e) {
            throw new Refusal(
                    "cannot read the snapshot folder " + folder + ": "
                            + (Files.isRegularFile(folder) ? "it is a file" : Disk.describe(e)),
                    "Name the folder that was given to --snapshot-dir.");
        }
    }

    NavigableSet<SnapshotId> scan() throws IOException {
        NavigableSet<SnapshotId> ids = new TreeSet<>();
        for (Path entry : Disk.entries(folder)) {
            Matcher name = NAME.matcher(entry.getFileName().toString());
            long number = name.matches() ? Long.parseUnsignedLong(name.group(2)) : -1;
            if (number >= 0) {
                ids.add(new SnapshotId(Integer.parseInt(name.group(1)), number));
            }
        }
        return ids;
    }

    /** Reads every byte of the snapshot. One of a newer format is refused. */
    public Verdict verify(SnapshotId id) {
        Path root = folder.resolve(id.folderName());
        Snapshot snapshot = null;
        try {
            Disk.requireFolder(root);
            snapshot = Metadata.read(root);
            if (!snapshot.id().equals(id)) {
                throw new IOException("its metadata is that of " + snapshot.id().folderName());
            }
            Packer packer = new Packer(null);
            for (SavedRank rank : snapshot.ranks()) {
                packer.verify(root.resolve(rank.folderName()), rank.files());
            }
            return new Verdict(Optional.of(snapshot), Optional.empty());
        } catch (IOException e) {
            return new Verdict(Optional.ofNullable(snapshot), Optional.of(describe(e)));
        }
    }

    /** Looks at the files' sizes alone, which is quick. */
    Optional<String> sizeDamage(Snapshot snapshot) {
        Path root = folder.resolve(snapshot.id().folderName());
        try {
            for (SavedRank rank : snapshot.ranks()) {
                for (SavedFile file : rank.files()) {
                    Disk.requireSize(SavedFiles.pathOf(root.resolve(rank.folderName()), file), file.storedSize());
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            // The user may have moved it to safety.
            return Files.exists(root) ? Optional.of(describe(e)) : Optional.empty();
        }
    }

    private static String describe(IOException damage) {
        return Disk.describe(damage).replaceAll("\\p{Cntrl}", "?");
    }
}
