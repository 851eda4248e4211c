package dev.muster.snapshots.head;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.files.PathBytes;
import dev.muster.files.disk.Disk;
import dev.muster.files.disk.FileOutput;
import dev.muster.files.disk.FolderLock;
import dev.muster.snapshots.SnapshotFormat;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotCheck;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.SnapshotRepository;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot folder. A snapshot comes and goes by one rename, and all else lies in work folders, which nothing reads once
 * their run is over. So a kill between any two steps is harmless.
 */
public final class FolderRepository implements SnapshotRepository {
    private static final Pattern WORK = Pattern.compile("work-[0-9a-f]{16}");
    private static final String METADATA = "snapshot.json";
    private static final String CHECKSUM = "snapshot.crc32c";
    private static final String FINISHED = "muster.finished";

    private final Path folder;
    private final int user;
    private final Supplier<Bytes> random;
    private final List<Path> toDelete = new ArrayList<>();
    private @Nullable FolderLock lock;
    private @Nullable Path workspace;
    /** A file system may show the user's files under another id. */
    private @Nullable Object shownUser;

    /** {@code random} gives the eight bytes of a work folder's name. */
    FolderRepository(Path folder, int user, Supplier<Bytes> random) {
        this.folder = folder;
        this.user = user;
        this.random = random;
    }

    /** Reads every snapshot in the folder without a lock, the oldest first, or refuses. */
    public static Map<SnapshotId, SnapshotCheck> checkAll(Path folder) {
        try {
            return SnapshotKeeper.checkAll(new FolderRepository(folder, -1, () -> Bytes.EMPTY));
        } catch (IOException e) {
            throw new Refusal(
                    "cannot read the snapshot folder " + folder + ": "
                            + (Files.isRegularFile(folder) ? "it is a file" : Disk.describe(e)),
                    "Name the folder that was given to --snapshot-dir.");
        }
    }

    /** Makes the folder if it is missing, and returns its real path. */
    static Path create(Path folder) throws IOException {
        createWithParents(requireUtf8(folder.toAbsolutePath()));
        return requireUtf8(folder.toRealPath());
    }

    /** Java replaces each byte that is not UTF-8 with U+FFFD, so such a path would name another folder. */
    private static Path requireUtf8(Path folder) {
        if (folder.toString().contains("\uFFFD")) {
            throw new Refusal(
                    "the path of the snapshot folder is not UTF-8: " + folder,
                    "Name a folder whose whole path is, from / on.");
        }
        return folder;
    }

    private static void createWithParents(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent == null || Files.isDirectory(folder)) {
            return;
        }
        createWithParents(parent);
        try {
            Disk.createFolder(folder);
            Disk.sync(parent);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(folder)) {
                throw new IOException(folder + " is not a folder", e);
            }
        }
    }

    @Override
    public Set<SnapshotId> list() throws IOException {
        return Disk.entries(folder).stream()
                .flatMap(entry -> SnapshotId.parse(entry.getFileName().toString()).stream())
                .collect(Collectors.toSet());
    }

    @Override
    public SnapshotCheck check(SnapshotId id) {
        Path root = folder.resolve(id.folderName());
        Snapshot snapshot = null;
        try {
            Disk.requireFolder(root);
            snapshot = readMetadata(id, root);
            for (SavedRank rank : snapshot.ranks()) {
                SnapshotFormat.verify(rank, root.resolve(rank.folderName()));
            }
            return SnapshotCheck.good(snapshot);
        } catch (IOException e) {
            return SnapshotCheck.damaged(Optional.ofNullable(snapshot), Disk.describe(e));
        }
    }

    private static Snapshot readMetadata(SnapshotId id, Path root) throws IOException {
        Path file = root.resolve(METADATA);
        String line;
        try (InputStream in = Disk.read(root.resolve(CHECKSUM))) {
            line = new String(in.readNBytes(64), ISO_8859_1);
        }
        if (!line.matches("[0-9a-f]{8}\n")) {
            throw new IOException(file + " does not match its checksum");
        }
        return SnapshotFormat.read(id, file.toString(), () -> Disk.read(file), HexFormat.fromHexDigits(line.strip()));
    }

    /** Looks at the files' sizes alone. */
    @Override
    public Optional<String> lateDamage(Snapshot snapshot) {
        Path root = folder.resolve(snapshot.id().folderName());
        try {
            for (SavedRank rank : snapshot.ranks()) {
                for (SavedFile file : rank.files()) {
                    Disk.requireSize(
                            PathBytes.resolve(root.resolve(rank.folderName()), file.path()), file.storedSize());
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            // The user may have moved it to safety.
            return SnapshotCheck.damaged(Optional.empty(), Disk.describe(e))
                    .damage()
                    .filter(_ -> Files.exists(root));
        }
    }

    @Override
    public boolean isOwn(SnapshotId id) throws IOException {
        Object owner = owner(folder.resolve(id.folderName()));
        return owner.equals(user) || owner.equals(shownUser);
    }

    private static Object owner(Path path) throws IOException {
        return Files.getAttribute(path, "unix:uid", NOFOLLOW_LINKS);
    }

    @Override
    public void lock() throws IOException {
        lock = FolderLock.tryLock(folder)
                .orElseThrow(() -> new Refusal(
                        "another job is using the snapshot folder " + folder,
                        "Wait until it has ended, or give this job a folder of its own."));
    }

    private Path newWorkName() {
        return folder.resolve("work-" + HexFormat.of().formatHex(random.get().toArray()));
    }

    /** Renames a folder that is to be deleted, so that daemons that still know its old name cannot write to it. */
    private void setAside(Path path) {
        Path aside = newWorkName();
        try {
            Disk.rename(path, aside);
            toDelete.add(aside);
        } catch (IOException e) {
            // It only takes up room, and the next sweep or pruning tries again.
        }
    }

    private void sweep() throws IOException {
        workspace = null;
        for (Path entry : Disk.entries(folder)) {
            if (WORK.matcher(entry.getFileName().toString()).matches()) {
                setAside(entry);
            }
        }
    }

    @Override
    public void tidy() throws IOException {
        if (!toDelete.isEmpty()) {
            // Else a crash could bring back a snapshot's name without its files.
            Disk.sync(folder);
            toDelete.removeIf(Disk::remove);
        }
    }

    @Override
    public String beginLaunch() throws IOException {
        sweep();
        Path fresh = newWorkName();
        try {
            Disk.createFolder(fresh);
        } catch (IOException e) {
            // The leftovers may be what fills the disk.
            tidy();
            Disk.createFolder(fresh);
        }
        workspace = fresh;
        return fresh.toString();
    }

    private Path part(ProcessName rank, long number) {
        return requireNonNull(workspace, "no launch has begun").resolve(SavedRank.partName(rank, number));
    }

    @Override
    public void discard(ProcessName rank, long number) {
        if (workspace != null) {
            Disk.remove(part(rank, number));
        }
    }

    @Override
    public void commit(Snapshot snapshot) throws IOException {
        long number = snapshot.id().number();
        Path assembly = newWorkName();
        try {
            Disk.createFolder(assembly);
            shownUser = owner(assembly);
            for (SavedRank rank : snapshot.ranks()) {
                Disk.rename(part(rank.name(), number), assembly.resolve(rank.folderName()));
            }
            writeMetadata(snapshot, assembly);
            Disk.sync(assembly);
            Disk.rename(assembly, folder.resolve(snapshot.id().folderName()));
            Disk.sync(folder);
        } catch (IOException e) {
            Disk.remove(assembly);
            snapshot.ranks().forEach(rank -> discard(rank.name(), number));
            throw e;
        }
    }

    private static void writeMetadata(Snapshot snapshot, Path root) throws IOException {
        int checksum;
        try (FileOutput out = new FileOutput(root.resolve(METADATA), Disk.OWNER_READ_WRITE, true)) {
            checksum = SnapshotFormat.write(snapshot, out);
        }
        try (FileOutput out = new FileOutput(root.resolve(CHECKSUM), Disk.OWNER_READ_WRITE, true)) {
            out.write((HexFormat.of().toHexDigits(checksum) + "\n").getBytes(ISO_8859_1));
        }
    }

    @Override
    public void prune(List<SnapshotId> expired, Set<SnapshotId> inUse) {
        expired.forEach(id -> setAside(folder.resolve(id.folderName())));
    }

    @Override
    public boolean keepsFinishRecord() {
        return true;
    }

    @Override
    public Optional<byte[]> readFinishRecord() throws IOException {
        Path file = folder.resolve(FINISHED);
        try (InputStream in = Disk.read(file)) {
            if (!owner(file).equals(user)) {
                // A new folder tells under which id the file system shows the user's files.
                Path probe = newWorkName();
                Disk.createFolder(probe);
                toDelete.add(probe);
                if (!owner(file).equals(owner(probe))) {
                    throw new IOException(file + " belongs to another user");
                }
            }
            return Optional.of(in.readAllBytes());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public void writeFinishRecord(byte[] record) throws IOException {
        Path draft = newWorkName();
        try (FileOutput out = new FileOutput(draft, Disk.OWNER_READ_WRITE, true)) {
            out.write(record);
        }
        Disk.rename(draft, folder.resolve(FINISHED));
        Disk.sync(folder);
    }

    @Override
    public void removeFinishRecord() throws IOException {
        if (Files.deleteIfExists(folder.resolve(FINISHED))) {
            Disk.sync(folder);
        }
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            try (FolderLock _ = lock) {
                sweep();
                tidy();
            }
        }
    }
}
