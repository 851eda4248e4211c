package dev.muster.snapshots;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonIOException;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.files.FileTasks;
import dev.muster.files.PathBytes;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The snapshot format, for a {@link dev.muster.sstore.SnapshotRepository} of your own: the metadata, and the check of a rank's
 * stored files. The methods block. They throw an {@link IOException} that names any damage, or the one that a stream threw.
 */
public final class SnapshotFormat {
    private static final int FORMAT = 2;
    private static final int MAX_FILES = 1_000_000;
    private static final long MAX_BYTES = 512 << 20;

    private static final Gson GSON = new GsonBuilder()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .setStrictness(Strictness.STRICT)
            .create();

    private record Document(
            int format,
            Integer epoch,
            Long number,
            String started,
            String ended,
            Map<String, List<String>> job,
            List<Rank> ranks) {
        static Document of(Snapshot snapshot) {
            Map<String, List<String>> job = new TreeMap<>();
            snapshot.job().forEach((name, values) -> job.put(name, map(values, PathBytes::escape)));
            return new Document(
                    // An older reader would take the parts of restart files for ranks, and can open all else.
                    snapshot.holdsRestartFiles() ? 2 : 1,
                    snapshot.id().epoch(),
                    snapshot.id().number(),
                    snapshot.started().toString(),
                    snapshot.ended().toString(),
                    job,
                    map(snapshot.ranks(), Rank::of));
        }

        Snapshot read() {
            Map<String, List<Bytes>> lists = new LinkedHashMap<>();
            job.forEach((name, values) -> lists.put(name, map(values, PathBytes::unescape)));
            return new Snapshot(
                    new SnapshotId(epoch, number),
                    Instant.parse(started),
                    Instant.parse(ended),
                    lists,
                    map(ranks, Rank::read));
        }
    }

    private record Rank(
            Integer job,
            Integer rank,
            Integer epoch,
            String sstore,
            String compress,
            String started,
            List<Entry> files) {
        static Rank of(SavedRank saved) {
            return new Rank(
                    saved.name().job(),
                    saved.name().rank(),
                    saved.name().epoch(),
                    saved.sstore(),
                    saved.compress(),
                    saved.started().toString(),
                    map(saved.files(), Entry::of));
        }

        SavedRank read() {
            return new SavedRank(
                    new ProcessName(job, rank, epoch),
                    requireNonNull(sstore),
                    requireNonNull(compress),
                    Instant.parse(started),
                    map(files, Entry::read));
        }
    }

    private record Entry(String path, String kind, Long size, String crc32c, Long storedSize, String storedCrc32c) {
        static Entry of(SavedFile file) {
            return new Entry(
                    PathBytes.escape(file.path()),
                    file.kind().name().toLowerCase(Locale.ROOT),
                    file.size(),
                    HexFormat.of().toHexDigits(file.checksum()),
                    file.storedSize(),
                    HexFormat.of().toHexDigits(file.storedChecksum()));
        }

        SavedFile read() {
            return new SavedFile(
                    PathBytes.unescape(path),
                    SavedFile.Kind.valueOf(kind.toUpperCase(Locale.ROOT)),
                    size,
                    HexFormat.fromHexDigits(crc32c),
                    storedSize,
                    HexFormat.fromHexDigits(storedCrc32c));
        }
    }

    private SnapshotFormat() {}

    private static <A, B> List<B> map(List<A> items, Function<A, B> change) {
        return items.stream().map(change).toList();
    }

    /** Writes the content of {@code snapshot.json}, leaves the stream open, and returns the CRC-32C of what it wrote. */
    public static int write(Snapshot snapshot, OutputStream to) throws IOException {
        check(snapshot);
        MeasuredOutput measured = new MeasuredOutput(to);
        try (Writer out = new BufferedWriter(new OutputStreamWriter(measured, UTF_8))) {
            GSON.toJson(Document.of(snapshot), out);
            out.write('\n');
        } catch (JsonIOException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
        checkSize(measured.size());
        return measured.checksum();
    }

    /**
     * Reads and checks the metadata. A newer format is no damage, and gets a {@link Refusal}.
     *
     * @param name what messages call the metadata
     * @param json opens it, several times
     * @param checksum what {@link #write} returned
     */
    public static Snapshot read(SnapshotId id, String name, FileTasks.Task<InputStream> json, int checksum)
            throws IOException {
        MeasuredOutput measured = new MeasuredOutput(OutputStream.nullOutputStream());
        try (InputStream in = json.run()) {
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = in.read(buffer)) >= 0; checkSize(measured.size())) {
                measured.write(buffer, 0, count);
            }
        }
        if (measured.checksum() != checksum) {
            throw new IOException(name + " does not match its checksum");
        }
        int format = parse(name, json, SnapshotFormat::format);
        if (format > FORMAT) {
            throw new Refusal(
                    name + " has snapshot format " + format + ", and this Muster reads up to format " + FORMAT,
                    "Open it with the newer Muster that wrote it, or choose an older snapshot with --seq.");
        }
        if (format < 1) {
            throw new IOException(name + " has the format " + format + ", which there never was");
        }
        Snapshot snapshot = parse(
                name,
                json,
                in -> check(GSON.<Document>fromJson(in, Document.class).read()));
        if (!snapshot.id().equals(id)) {
            throw new IOException("its metadata is that of " + snapshot.id().folderName());
        }
        return snapshot;
    }

    /** Reads all of a rank's stored files, which lie in the folder under their own names. */
    public static void verify(SavedRank rank, Path folder) throws IOException {
        new Packer(null).verify(StoredFiles.in(folder), rank.files());
    }

    /** The same for what {@link FinishedSave#packInto(OutputStream)} wrote. It leaves the stream open. */
    public static void verify(SavedRank rank, InputStream stored) throws IOException {
        new Packer(null).verify(StoredFiles.in(stored, rank), rank.files());
    }

    private interface Parser<T> {
        T parse(JsonReader in) throws IOException;
    }

    private static <T> T parse(String name, FileTasks.Task<InputStream> json, Parser<T> parser) throws IOException {
        try (JsonReader in = GSON.newJsonReader(new InputStreamReader(json.run(), UTF_8))) {
            try {
                return parser.parse(in);
            } catch (NullPointerException e) {
                throw new IOException(name + " lacks a field", e);
            } catch (IOException | RuntimeException e) {
                String reason =
                        String.valueOf(e.getMessage()).lines().findFirst().orElse("");
                throw new IOException(name + " cannot be read: " + reason, e);
            }
        }
    }

    /** Assumes nothing about the other fields, which a newer format may have changed. */
    private static int format(JsonReader in) throws IOException {
        in.beginObject();
        while (!in.nextName().equals("format")) {
            in.skipValue();
        }
        return in.nextInt();
    }

    private static void checkSize(long size) throws IOException {
        if (size > MAX_BYTES) {
            throw new IOException("snapshot.json is over the limit of " + MAX_BYTES + " bytes");
        }
    }

    /** Each path's parent must be listed before it. So a check of every entry's type finds a link anywhere on a path. */
    private static Snapshot check(Snapshot snapshot) throws IOException {
        if (snapshot.ranks().isEmpty()) {
            throw new IOException("it has no ranks");
        }
        long count = 0;
        for (int rank = 0; rank < snapshot.ranks().size(); rank++) {
            SavedRank saved = snapshot.ranks().get(rank);
            if (saved.name().rank() != rank) {
                throw new IOException("rank " + rank + " is missing");
            }
            Map<String, SavedFile.Kind> seen = new HashMap<>(Map.of("", SavedFile.Kind.FOLDER));
            for (SavedFile file : saved.files()) {
                String path = file.path().toLatin1();
                if (seen.get(path.substring(0, Math.max(0, path.lastIndexOf('/')))) != SavedFile.Kind.FOLDER
                        || seen.put(path, file.kind()) != null
                        || (file.kind() == SavedFile.Kind.FOLDER && file.storedSize() != 0)) {
                    throw new IOException("'" + file.path() + "' of rank " + rank + " is out of place");
                }
            }
            count += saved.files().size();
        }
        if (count > MAX_FILES) {
            throw new IOException("it has " + count + " files and folders, over the limit of " + MAX_FILES);
        }
        return snapshot;
    }
}
