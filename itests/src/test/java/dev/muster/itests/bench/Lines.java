package dev.muster.itests.bench;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of numbered 80-byte lines that each of four ranks prints some times over, and the checks of what arrives. */
record Lines(Path file, int count, int times) {
    static final int WRITERS = 4;

    private static final int LENGTH = 80;
    private static final String FILLER = "abcdefghijklmnopqrstuvwxyz".repeat(3).substring(0, 71);

    /** Writes the file, unless it is there. */
    static Lines in(Path folder, int count) throws IOException {
        Path file = folder.resolve("lines-" + count);
        if (!Files.exists(file)) {
            try (Writer out = Files.newBufferedWriter(file)) {
                for (int line = 0; line < count; line++) {
                    out.write(Integer.toString(10_000_000 + line).substring(1) + " " + FILLER + "\n");
                }
            }
        }
        return new Lines(file, count, 1);
    }

    Lines repeated(int times) {
        return new Lines(file, count, times);
    }

    String cat() {
        return "cat" + (" " + Trial.quote(file)).repeat(times);
    }

    long totalBytes() {
        return totalLines() * LENGTH;
    }

    Trial counted(String command) {
        return new Trial(command, "wc -c", Long.toString(totalBytes())::equals);
    }

    /**
     * Unless the count must be exact, a launcher may also tag the pieces of a line, as Open MPI and Hydra do, or make
     * lines of them, as srun does.
     */
    Trial countedWithTags(String command, String tag, boolean exact) {
        long least = totalBytes() + totalLines() * tag.length();
        return new Trial(command, "wc -lc", out -> {
            String[] counts = out.split("\\s+", -1);
            long bytes = Long.parseLong(counts[1]);
            long splits = Long.parseLong(counts[0]) - totalLines();
            return exact ? splits == 0 && bytes == least : splits >= 0 && bytes >= least + splits * (tag.length() + 1);
        });
    }

    /** Every line is whole, and their numbers add up. */
    Trial inspected(String command) {
        return inspected(command, "length($0) == 79 && $2 == filler { good++; sum += $1 }");
    }

    /** Every line is whole, and under each rank's tag the numbers count up. */
    Trial inspectedWithTags(String command) {
        return inspected(
                command,
                "length($0) == 83 && $3 == filler && $1 ~ /^\\[[0-3]\\]$/ && $2 == seen[$1]++ % count { good++; sum += $2 }");
    }

    private Trial inspected(String command, String rule) {
        String program = rule + " END { printf \"%.0f %.0f %.0f\", NR, good, sum }";
        String reader = "awk -v filler=" + FILLER + " -v count=" + count + " " + Trial.quote(program);
        return new Trial(
                command, reader, (totalLines() + " " + totalLines() + " " + totalLines() * (count - 1) / 2)::equals);
    }

    private long totalLines() {
        return (long) WRITERS * count * times;
    }
}
