package dev.muster.server.preload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A plain ustar archive, which every tar reads. It is stored nowhere: any part of it can be read from the files themselves. */
final class TarArchive {
    private static final int BLOCK = 512;
    private static final int LONGEST_NAME = 100;

    /** GNU tar waits for a whole record. */
    private static final int RECORD = 20 * BLOCK;

    /**
     * A file of the archive.
     *
     * @param file where its content is, or null if that is the text
     * @param seconds when it was changed. The start-up cache serves only files that keep their times.
     */
    record Member(String name, @Nullable Path file, String text, long size, long seconds, boolean executable) {
        static Member of(String name, Path file) throws IOException {
            long seconds = Files.getLastModifiedTime(file).toInstant().getEpochSecond();
            return new Member(name, file, "", Files.size(file), seconds, Files.isExecutable(file));
        }

        static Member ofText(String name, String text, long seconds) {
            return new Member(name, null, text, text.getBytes(UTF_8).length, seconds, false);
        }
    }

    private final NavigableMap<Long, Member> byOffset = new TreeMap<>();
    private final long length;

    TarArchive(List<Member> members) throws IOException {
        long offset = 0;
        for (Member member : members) {
            if (member.name.getBytes(UTF_8).length > LONGEST_NAME) {
                throw new IOException("the name " + member.name + " is too long for tar");
            }
            byOffset.put(offset, member);
            offset += BLOCK + Math.ceilDiv(member.size, BLOCK) * BLOCK;
        }
        length = Math.ceilDiv(offset + 2 * BLOCK, RECORD) * RECORD;
    }

    long length() {
        return length;
    }

    /** Returns that many bytes from an offset on, or all that are left. */
    byte[] read(long offset, int count) throws IOException {
        byte[] chunk = new byte[(int) Math.min(count, length - offset)];
        long first = requireNonNull(byOffset.floorKey(offset));
        for (Map.Entry<Long, Member> entry :
                byOffset.subMap(first, offset + chunk.length).entrySet()) {
            Member member = entry.getValue();
            long start = entry.getKey() - offset;
            place(header(member), start, chunk);
            if (member.file == null) {
                place(member.text.getBytes(UTF_8), start + BLOCK, chunk);
            } else {
                place(member.file, member.size, start + BLOCK, chunk);
            }
        }
        return chunk;
    }

    /** Copies what falls into the chunk of bytes that begin at {@code start} in it, which may be negative. */
    private static void place(byte[] bytes, long start, byte[] chunk) {
        long from = Math.max(0, start);
        long to = Math.min(chunk.length, start + bytes.length);
        if (from < to) {
            System.arraycopy(bytes, (int) (from - start), chunk, (int) from, (int) (to - from));
        }
    }

    private static void place(Path file, long size, long start, byte[] chunk) throws IOException {
        long from = Math.max(0, start);
        long to = Math.min(chunk.length, start + size);
        if (from < to) {
            try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "r")) {
                if (content.length() != size) {
                    throw new IOException(file + " has changed");
                }
                content.seek(from - start);
                content.readFully(chunk, (int) from, (int) (to - from));
            }
        }
    }

    private static byte[] header(Member member) {
        byte[] header = new byte[BLOCK];
        place(member.name.getBytes(UTF_8), 0, header);
        // The mode, owner, group, size and time; a blank checksum; and the type of a plain file.
        String fields = String.format(
                Locale.ROOT,
                "%07o\0%07o\0%07o\0%011o\0%011o\0        0",
                member.executable ? 0700 : 0600,
                0,
                0,
                member.size,
                Math.max(0, member.seconds));
        place(fields.getBytes(UTF_8), LONGEST_NAME, header);
        place(("ustar\0" + "00").getBytes(UTF_8), 257, header);
        int sum = 0;
        for (byte value : header) {
            sum += Byte.toUnsignedInt(value);
        }
        place(String.format(Locale.ROOT, "%06o\0", sum).getBytes(UTF_8), 148, header);
        return header;
    }
}
