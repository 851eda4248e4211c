package dev.muster.pmi.pmix.loader;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads which libraries a 64-bit, little-endian ELF file needs. */
final class ElfFile {
    private static final int MAGIC = 0x464C457F;
    private static final int HEADER_BYTES = 64;
    private static final int SEGMENT_BYTES = 56;
    private static final int PT_LOAD = 1;
    private static final int PT_DYNAMIC = 2;
    private static final int DT_NEEDED = 1;
    private static final int DT_STRTAB = 5;
    private static final int MAX_NAME_BYTES = 256;
    private static final int MAX_TABLE_BYTES = 64 << 10;

    private ElfFile() {}

    /** Returns none for a file that cannot be read, since the system's loader says better what is wrong with it. */
    static List<String> needs(String path) {
        try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
            ByteBuffer header = read(file, 0, HEADER_BYTES);
            if (header.getInt(0) != MAGIC) {
                return List.of();
            }
            ByteBuffer segments = read(file, header.getLong(32), (long) SEGMENT_BYTES * header.getChar(56));
            for (int at = 0; at < segments.limit(); at += SEGMENT_BYTES) {
                if (segments.getInt(at) == PT_DYNAMIC) {
                    return needs(file, segments, read(file, segments.getLong(at + 8), segments.getLong(at + 32)));
                }
            }
            return List.of();
        } catch (IOException | IndexOutOfBoundsException e) {
            return List.of();
        }
    }

    private static List<String> needs(RandomAccessFile file, ByteBuffer segments, ByteBuffer dynamic)
            throws IOException {
        long strings = -1;
        List<Long> offsets = new ArrayList<>();
        for (int at = 0; at < dynamic.limit() && dynamic.getLong(at) != 0; at += 16) {
            if (dynamic.getLong(at) == DT_NEEDED) {
                offsets.add(dynamic.getLong(at + 8));
            } else if (dynamic.getLong(at) == DT_STRTAB) {
                strings = offsetOf(dynamic.getLong(at + 8), segments);
            }
        }
        List<String> names = new ArrayList<>();
        for (int i = 0; strings >= 0 && i < offsets.size(); i++) {
            String text = new String(
                    read(file, strings + offsets.get(i), MAX_NAME_BYTES).array(), StandardCharsets.UTF_8);
            names.add(text.substring(0, text.indexOf('\0')));
        }
        return names;
    }

    /** Returns where in the file an address is, or -1. */
    private static long offsetOf(long address, ByteBuffer segments) {
        for (int at = 0; at < segments.limit(); at += SEGMENT_BYTES) {
            long within = address - segments.getLong(at + 16);
            if (segments.getInt(at) == PT_LOAD && within >= 0 && within < segments.getLong(at + 32)) {
                return segments.getLong(at + 8) + within;
            }
        }
        return -1;
    }

    /** What lies beyond the file's end reads as zeros. */
    private static ByteBuffer read(RandomAccessFile file, long offset, long length) throws IOException {
        byte[] bytes = new byte[Math.clamp(length, 0, MAX_TABLE_BYTES)];
        file.seek(offset);
        file.readFully(bytes, 0, Math.clamp(file.length() - offset, 0, bytes.length));
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
