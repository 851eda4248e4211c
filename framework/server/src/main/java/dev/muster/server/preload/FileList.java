package dev.muster.server.preload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/** A copy's list of its files, with their checksums and sizes. It is a shell script too, by which a login finds them all there. */
final class FileList {
    static final String NAME = "files";
    private static final String END = "muster_listed=all\n";
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int BUFFERS_BETWEEN_REPORTS = 64;

    private record Line(long checksum, long size, String name) {}

    private FileList() {}

    static String of(List<TarArchive.Member> members) throws IOException {
        StringBuilder text = new StringBuilder();
        for (TarArchive.Member member : members) {
            Path file = member.file();
            InputStream content =
                    file == null ? new ByteArrayInputStream(member.text().getBytes(UTF_8)) : Files.newInputStream(file);
            text.append(
                    "muster_file " + checksum(content, () -> {}) + " " + member.size() + " '" + member.name() + "'\n");
        }
        return text + END;
    }

    static List<String> names(Path copy) throws IOException {
        return read(copy).stream().map(Line::name).toList();
    }

    /** Throws unless each file is as it was on the host that made the copy. */
    static void verify(Path copy, Runnable progress) throws IOException {
        for (Line line : read(copy)) {
            Path file = copy.resolve(line.name);
            if (!Files.isRegularFile(file)) {
                throw new IOException(line.name + " is missing");
            }
            if (Files.size(file) != line.size || checksum(Files.newInputStream(file), progress) != line.checksum) {
                throw new IOException(line.name + " is damaged");
            }
        }
    }

    private static List<Line> read(Path copy) throws IOException {
        Path list = copy.resolve(NAME);
        String text = Files.exists(list) ? new String(Files.readAllBytes(list), UTF_8) : "";
        if (!text.endsWith("\n" + END)) {
            throw new IOException("its list of files is cut short");
        }
        List<Line> lines = new ArrayList<>();
        for (String line : text.substring(0, text.length() - END.length() - 1).split("\n", -1)) {
            if (!line.matches("muster_file [0-9]{1,10} [0-9]{1,18} '[^']+'")) {
                throw new IOException("its list of files is damaged");
            }
            String[] words = line.split(" ", 4);
            lines.add(new Line(Long.parseLong(words[1]), Long.parseLong(words[2]), words[3].replace("'", "")));
        }
        return lines;
    }

    private static long checksum(InputStream content, Runnable progress) throws IOException {
        try (content) {
            CRC32 sum = new CRC32();
            byte[] buffer = new byte[BUFFER_BYTES];
            int buffers = 0;
            for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                sum.update(buffer, 0, count);
                if (++buffers % BUFFERS_BETWEEN_REPORTS == 0) {
                    progress.run();
                }
            }
            return sum.getValue();
        }
    }
}
