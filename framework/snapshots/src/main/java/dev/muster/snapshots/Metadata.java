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
import dev.muster.files.PathBytes;
import dev.muster.files.disk.Disk;
import dev.muster.files.disk.FileOutput;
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
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/** Reads and writes the description of a snapshot, as docs/snapshot-format.md lays it down. */
final class Metadata {
    static final int FORMAT = 1;
    static final int MAX_FILES = 1_000_000;
    static final long MAX_BYTES = 512 << 20;

    private static final String FILE = "snapshot.json";
    private static final String CHECKSUM_FILE = "snapshot.crc32c";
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
                    FORMAT,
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

    private Metadata() {}

    private static <A, B> List<B> map(List<A> items, Function<A, B> change) {
        return items.stream().map(change).toList();
    }

    static void write(Snapshot snapshot, Path folder) throws IOException {
        check(snapshot);
        CRC32C checksum = new CRC32C();
        FileOutput file = new FileOutput(folder.resolve(FILE), Disk.OWNER_READ_WRITE, true);
        try (file;
                Writer out =
                        new BufferedWriter(new OutputStreamWriter(new CheckedOutputStream(file, checksum), UTF_8))) {
            GSON.toJson(Document.of(snapshot), out);
            out.write('\n');
        } catch (JsonIOException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
        checkSize(file.size());
        try (FileOutput out = new FileOutput(folder.resolve(CHECKSUM_FILE), Disk.OWNER_READ_WRITE, true)) {
            out.write(line(checksum));
        }
    }

    /** Throws {@link IOException} on damage, and {@link Refusal} on a newer format. */
    static Snapshot read(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        checkSize(Disk.attributes(file).size());

        CRC32C checksum = new CRC32C();
        try (InputStream in = new CheckedInputStream(Disk.read(file), checksum);
                InputStream expected = Disk.read(folder.resolve(CHECKSUM_FILE))) {
            in.transferTo(OutputStream.nullOutputStream());
            if (!Arrays.equals(expected.readNBytes(64), line(checksum))) {
                throw new IOException(file + " does not match its checksum");
            }
        }
        int format = parse(file, Metadata::format);
        if (format > FORMAT) {
            throw new Refusal(
                    folder + " has snapshot format " + format + ", and this Muster reads up to format " + FORMAT,
                    "Open it with the newer Muster that wrote it, or choose an older snapshot with --seq.");
        }
        if (format < 1) {
            throw new IOException(file + " has the format " + format + ", which there never was");
        }
        return parse(
                file, in -> check(GSON.<Document>fromJson(in, Document.class).read()));
    }

    private interface Parser<T> {
        T parse(JsonReader in) throws IOException;
    }

    private static <T> T parse(Path file, Parser<T> parser) throws IOException {
        try (JsonReader in = GSON.newJsonReader(new InputStreamReader(Disk.read(file), UTF_8))) {
            try {
                return parser.parse(in);
            } catch (NullPointerException e) {
                throw new IOException(file + " lacks a field", e);
            } catch (IOException | RuntimeException e) {
                String reason =
                        String.valueOf(e.getMessage()).lines().findFirst().orElse("");
                throw new IOException(file + " cannot be read: " + reason, e);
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

    private static byte[] line(CRC32C checksum) {
        return (HexFormat.of().toHexDigits((int) checksum.getValue()) + "\n").getBytes(UTF_8);
    }

    private static void checkSize(long size) throws IOException {
        if (size > MAX_BYTES) {
            throw new IOException(FILE + " has " + size + " bytes, over the limit of " + MAX_BYTES);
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
