package dev.muster.client;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.core.Refusal;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The file that holds a rank's regions. docs/reference/java.md gives its format, which every later release must open. */
final class RegionFile {
    static final String NAME = "muster-regions";
    private static final long MAGIC = 0x4D55535452454753L; // MUSTREGS
    private static final int VERSION = 1;
    private static final int CHUNK_BYTES = 256 << 10;
    private static final String SAME_PROGRAM =
            "Restart the program that saved it, with the same input and number of ranks.";

    /** Where a region lies in the data, which follows the table. */
    private record Place(long offset, long size) {}

    private final Path path;
    private final Map<String, Place> places = new HashMap<>();
    private long dataStart = Long.BYTES + 2 * Integer.BYTES;

    private RegionFile(Path path) {
        this.path = path;
    }

    static void write(Regions regions, Path folder) throws IOException {
        List<Regions.Piece> pieces = regions.pieces();
        Map<Region, Long> offsets = new HashMap<>();
        long length = 0;
        for (Regions.Piece piece : pieces) {
            for (Region region : piece.regions()) {
                offsets.putIfAbsent(region, length);
            }
            length += piece.memory().byteSize();
        }
        // The umask may shut out the owner.
        File file = Files.setPosixFilePermissions(
                        Files.createFile(folder.resolve(NAME)), PosixFilePermissions.fromString("rw-------"))
                .toFile();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file)))) {
            out.writeLong(MAGIC);
            out.writeInt(VERSION);
            out.writeInt(regions.all().size());
            for (Region region : regions.all()) {
                byte[] name = region.name().getBytes(UTF_8);
                out.writeShort(name.length);
                out.write(name);
                out.writeLong(offsets.getOrDefault(region, 0L));
                out.writeLong(region.memory().byteSize());
            }
            byte[] chunk = new byte[CHUNK_BYTES];
            for (Regions.Piece piece : pieces) {
                MemorySegment memory = piece.memory();
                for (long at = 0; at < memory.byteSize(); at += CHUNK_BYTES) {
                    int count = (int) Math.min(CHUNK_BYTES, memory.byteSize() - at);
                    MemorySegment.copy(memory, JAVA_BYTE, at, chunk, 0, count);
                    out.write(chunk, 0, count);
                }
            }
        }
    }

    /** Fills the regions, or refuses before it has changed any. */
    static void read(Regions regions, Path folder) throws IOException {
        RegionFile file = new RegionFile(folder.resolve(NAME));
        if (Files.exists(file.path)) {
            file.readTable();
        }
        regions.all().forEach(file::checkSize);
        List<Regions.Piece> pieces = regions.pieces();
        long[] offsets = pieces.stream().mapToLong(file::offsetOf).toArray();
        if (pieces.isEmpty()) {
            return;
        }
        try (RandomAccessFile in = new RandomAccessFile(file.path.toFile(), "r")) {
            byte[] chunk = new byte[CHUNK_BYTES];
            for (int i = 0; i < offsets.length; i++) {
                MemorySegment memory = pieces.get(i).memory();
                in.seek(file.dataStart + offsets[i]);
                for (long at = 0; at < memory.byteSize(); at += CHUNK_BYTES) {
                    int count = (int) Math.min(CHUNK_BYTES, memory.byteSize() - at);
                    in.readFully(chunk, 0, count);
                    MemorySegment.copy(chunk, 0, memory, JAVA_BYTE, at, count);
                }
            }
        }
    }

    private void readTable() throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(path)))) {
            if (in.readLong() != MAGIC) {
                throw damaged();
            }
            int version = in.readInt();
            if (version > VERSION) {
                throw new Refusal(
                        path + " has format version " + version + ", and this library knows versions up to " + VERSION,
                        "Put a newer muster-client.jar on the program's class path.");
            }
            int count = in.readInt();
            if (version < 1 || count < 0 || count > Regions.MAX_COUNT) {
                throw damaged();
            }
            for (int i = 0; i < count; i++) {
                byte[] name = new byte[in.readUnsignedShort()];
                in.readFully(name);
                places.put(new String(name, UTF_8), new Place(in.readLong(), in.readLong()));
                dataStart += Short.BYTES + name.length + 2L * Long.BYTES;
            }
        } catch (EOFException e) {
            throw damaged();
        }
        long length = Files.size(path) - dataStart;
        for (Place place : places.values()) {
            if (place.offset < 0 || place.size < 0 || place.size > length - place.offset) {
                throw damaged();
            }
        }
    }

    private void checkSize(Region region) {
        Place place = places.get(region.name());
        if (place == null) {
            throw new Refusal(region + " is not in the snapshot at " + path.getParent(), SAME_PROGRAM);
        }
        if (place.size != region.memory().byteSize()) {
            throw new Refusal(
                    region + " has " + region.memory().byteSize() + " bytes, and had " + place.size
                            + " when it was saved",
                    SAME_PROGRAM);
        }
    }

    private long offsetOf(Regions.Piece piece) {
        Region first = piece.regions().getFirst();
        long offset = offsetOf(piece, first);
        for (Region other : piece.regions()) {
            if (offsetOf(piece, other) != offset) {
                throw new Refusal(
                        first + " and " + other + " share bytes that were apart when they were saved", SAME_PROGRAM);
            }
        }
        return offset;
    }

    private long offsetOf(Regions.Piece piece, Region region) {
        return requireNonNull(places.get(region.name())).offset + piece.offsetIn(region);
    }

    private Refusal damaged() {
        return new Refusal(
                path + " is cut short, or is no file of regions", "Restart from another snapshot, with --seq.");
    }
}
