package dev.muster.cli.map;

import com.google.gson.stream.JsonWriter;
import dev.muster.cli.dialect.Explanation;
import dev.muster.cli.text.Printer;
import dev.muster.core.Ranges;
import dev.muster.dialect.shared.Translation;
import dev.muster.odls.MemoryPolicy;
import dev.muster.runtime.gpus.GpuIds;
import dev.muster.runtime.gpus.RankPlace;
import dev.muster.runtime.head.Preview;
import dev.muster.runtime.placement.Plan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code muster map --json}, written piece by piece, since a million ranks make 80 MB. */
final class MapJson {
    /** Half of what a pipe holds, so that a write seldom waits for the reader. */
    private static final int PIECE_CHARACTERS = 1 << 15;

    /** A writer without the lock that a StringWriter takes for each token. */
    private static final class UnlockedWriter extends Writer {
        private char[] buffer = new char[2 * PIECE_CHARACTERS];
        private int used;

        @Override
        public void write(int character) {
            reserve(1);
            buffer[used++] = (char) character;
        }

        @Override
        public void write(String string, int from, int length) {
            reserve(length);
            string.getChars(from, from + length, buffer, used);
            used += length;
        }

        @Override
        public void write(char[] characters, int from, int length) {
            write(new String(characters, from, length), 0, length);
        }

        private void reserve(int length) {
            if (length > buffer.length - used) {
                buffer = Arrays.copyOf(buffer, 2 * (used + length));
            }
        }

        /** Returns what has been written, and forgets it. */
        String take() {
            String text = new String(buffer, 0, used);
            used = 0;
            return text;
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }

    private MapJson() {}

    private static void write(Explanation explanation, JsonWriter json) throws IOException {
        json.name("dialect").value(explanation.dialect()).name("command").value(explanation.command());
        json.name("given").beginArray();
        for (Translation.Step step : explanation.steps()) {
            json.beginObject()
                    .name("source")
                    .value(step.source())
                    .name("meaning")
                    .value(step.meaning())
                    .endObject();
        }
        json.endArray();
    }

    /** Returns the exit status. */
    static int print(Preview.Result result, @Nullable Explanation explanation) {
        Plan plan = result.plan();
        int[] nextLocalRank = new int[plan.hosts().size()];
        Map<Integer, List<MemoryPolicy>> memory = new HashMap<>();
        UnlockedWriter piece = new UnlockedWriter();
        try {
            JsonWriter json = new JsonWriter(piece).beginObject();
            if (explanation != null) {
                write(explanation, json);
            }
            json.name("ranks").beginArray();
            int rank = 0;
            for (int program = 0; program < plan.programSizes().size(); program++) {
                for (int left = plan.programSizes().get(program); left > 0; left--, rank++) {
                    int node = plan.map().nodeOf(rank);
                    int localRank = nextLocalRank[node]++;
                    Preview.Bound bound = result.bound().get(node);
                    Ranges cpus = bound == null ? Ranges.NONE : bound.cpus().get(localRank);
                    json.beginObject()
                            .name("rank")
                            .value(rank)
                            .name("host")
                            .value(plan.hosts().get(node).name())
                            .name("app")
                            .value(program)
                            .name("localRank")
                            .value(localRank)
                            .name("cpus")
                            .value(cpus.isEmpty() ? null : cpus.toString());
                    json.name("gpus").beginArray();
                    RankPlace place = plan.places().get(rank);
                    for (int gpu : (place == null ? Ranges.NONE : GpuIds.numbers(place.gpus())).toArray()) {
                        json.value(gpu);
                    }
                    json.endArray();
                    if (bound != null && !plan.binding().memory().isEmpty()) {
                        MemoryPolicy policy = memory.computeIfAbsent(node, key -> MemoryText.policies(result, key))
                                .get(localRank);
                        json.name("memory")
                                .beginObject()
                                .name("policy")
                                .value(policy.mode().name().toLowerCase(Locale.ROOT))
                                .name("nodes")
                                .value(policy.nodes().toString())
                                .endObject();
                    }
                    json.endObject();
                    if (piece.used >= PIECE_CHARACTERS) {
                        int status = Printer.print(piece.take());
                        if (status != 0) {
                            return status;
                        }
                    }
                }
            }
            json.endArray().endObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Printer.print(piece.take() + "\n");
    }
}
