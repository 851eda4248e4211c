package dev.muster.client;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Saves this rank's state, and brings it back after a restart. The program chooses the points at which its state is
 * consistent, and every rank saves there under the same number. No call waits for another rank, and every call is safe
 * from several threads.
 */
public final class Snapshots {
    private static final long MAX_NUMBER = 999_999_999_999_999_999L;

    /** Writes a rank's own files. */
    @FunctionalInterface
    @ConsumerType
    public interface Saver {
        /** Fills an empty folder, and closes all files before it returns. */
        void writeTo(Path folder) throws IOException;
    }

    private final Environment environment;
    private final Regions regions = new Regions();
    private final AtomicLong requests = new AtomicLong();
    private volatile long answeredRequests;
    private long lastSaved = -1;

    Snapshots(Environment environment) {
        this.environment = environment;
        variable(CheckpointSignal.VARIABLE).ifPresent(name -> CheckpointSignal.handle(name, requests::incrementAndGet));
    }

    /** Whether the job was started with {@code --snapshot-dir}. */
    public boolean canSave() {
        return variable("MUSTER_SAVE_DIR").isPresent();
    }

    /** Whether a checkpoint has been asked for since the last successful save began. Ranks hear at different moments. */
    public boolean requested() {
        return requests.get() > answeredRequests;
    }

    /**
     * Has the memory saved and restored under this name. It may be native or on the heap, and overlap other regions.
     *
     * @throws IllegalArgumentException if the name is taken, or the memory is read-only
     */
    public synchronized Region register(String name, MemorySegment memory) {
        Region region = new Region(name, memory, this::withdraw);
        regions.add(region);
        return region;
    }

    /** Saves the registered regions as this rank's part of a snapshot. Nothing may write to them meanwhile. */
    public void save(long number) throws IOException {
        save(number, _ -> {});
    }

    /**
     * Saves the saver's files and the registered regions. A save that throws leaves nothing behind.
     *
     * @param number from 0, and higher than in this process's last save
     * @throws Refusal if the job has no {@code --snapshot-dir}
     */
    public synchronized void save(long number, Saver saver) throws IOException {
        if (number <= lastSaved || number > MAX_NUMBER) {
            throw new IllegalArgumentException(
                    "the next snapshot's number is from " + (lastSaved + 1) + " to " + MAX_NUMBER + ", not " + number);
        }
        Path parent = Path.of(variable("MUSTER_SAVE_DIR")
                .orElseThrow(() -> new Refusal(
                        "this rank cannot save, since MUSTER_SAVE_DIR is not set",
                        "Start it with 'muster run --snapshot-dir DIR', or ask canSave() first.")));
        long heard = requests.get();
        Path folder = Files.createDirectory(parent.resolve(number + ".tmp"));
        try {
            // The umask may have shut out the owner.
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            saver.writeTo(folder);
            if (!regions.all().isEmpty()) {
                RegionFile.write(regions, folder);
            }
            Files.move(folder, parent.resolve(Long.toString(number)), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | RuntimeException | Error e) {
            discard(folder, e);
            throw e;
        }
        lastSaved = number;
        answeredRequests = heard;
    }

    /**
     * Fills the registered regions from the snapshot at which this rank was started, if there is one, and returns its
     * number. Saved regions that are not registered are passed over, so a second call can fetch them.
     *
     * @throws Refusal if a region is not in the snapshot or has another size there; no region has changed then
     */
    public synchronized OptionalLong restore() throws IOException {
        Optional<Path> folder = restoreFolder();
        if (folder.isEmpty()) {
            return OptionalLong.empty();
        }
        String number = variable("MUSTER_SNAPSHOT").orElse("");
        if (!number.matches("[0-9]{1,18}") || !Files.isDirectory(folder.get())) {
            throw new Refusal(
                    "MUSTER_SNAPSHOT '" + number + "' and MUSTER_RESTORE_DIR '" + folder.get() + "' name no snapshot",
                    "Leave the variables of 'muster run' as they are, and let the rank see that folder.");
        }
        RegionFile.read(regions, folder.get());
        return OptionalLong.of(Long.parseLong(number));
    }

    /** The folder with what this rank's {@link Saver} wrote, or nothing if it starts from the beginning. */
    public Optional<Path> restoreFolder() {
        return variable("MUSTER_RESTORE_DIR").map(Path::of);
    }

    private synchronized void withdraw(Region region) {
        regions.remove(region);
    }

    private Optional<String> variable(String name) {
        return environment.text(name).filter(value -> !value.isEmpty());
    }

    private static void discard(Path folder, Throwable cause) {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path entry : tree.toList().reversed()) {
                Files.delete(entry);
            }
        } catch (IOException | UncheckedIOException e) {
            cause.addSuppressed(e);
        }
    }
}
