package dev.muster.snapshots.head;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.Bytes;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * Says that a job has ended with status 0, so that {@code --resume} does not run it again.
 *
 * @param job as a snapshot describes it
 */
public record FinishRecord(Instant when, Map<String, List<Bytes>> job) {
    private static final String HEADER = "muster-finished-1 ";

    byte[] toBytes() {
        StringBuilder text = new StringBuilder(HEADER + when + "\n");
        job.forEach((name, words) -> {
            text.append(name);
            words.forEach(word -> text.append(' ').append(URLEncoder.encode(word.toLatin1(), ISO_8859_1)));
            text.append('\n');
        });
        return (text + checksum(text.toString())).getBytes(ISO_8859_1);
    }

    static FinishRecord parse(byte[] record) throws IOException {
        String whole = new String(record, ISO_8859_1);
        String text = whole.substring(0, whole.lastIndexOf('\n', whole.length() - 2) + 1);
        if (!whole.equals(text + checksum(text))) {
            throw new IOException("it does not match its checksum");
        }
        if (!text.startsWith(HEADER)) {
            throw new IOException("it has a format that this release does not know");
        }
        try {
            List<String> lines = text.lines().toList();
            Map<String, List<Bytes>> job = new LinkedHashMap<>();
            for (String line : lines.subList(1, lines.size())) {
                List<Bytes> words = new ArrayList<>();
                for (String word : line.split(" ", -1)) {
                    words.add(Bytes.latin1(URLDecoder.decode(word, ISO_8859_1)));
                }
                job.put(words.removeFirst().toLatin1(), words);
            }
            return new FinishRecord(Instant.parse(lines.getFirst().substring(HEADER.length())), job);
        } catch (IllegalArgumentException | DateTimeParseException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static String checksum(String text) {
        CRC32C sum = new CRC32C();
        sum.update(text.getBytes(ISO_8859_1));
        return HexFormat.of().toHexDigits((int) sum.getValue()) + "\n";
    }
}
