package dev.muster.pmi.pmi1;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.OtherJobs.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A spawn, which comes as one field a line, in one block for each program. */
final class SpawnRequest {
    static final int MAX_BYTES = 4 << 20;

    private final List<Program> programs = new ArrayList<>();
    private final Map<String, String> preputs = new LinkedHashMap<>();
    private final Map<String, String> block = new HashMap<>();
    private final Function<String, Refusal> malformed;
    private int bytes;

    /** The function makes the refusal for a fault. */
    SpawnRequest(Function<String, Refusal> malformed) {
        this.malformed = malformed;
    }

    /** Takes the next line, and returns whether that was the last. */
    boolean add(String line) {
        bytes += line.length() + 1;
        if (bytes > MAX_BYTES) {
            throw malformed.apply("over the limit of " + (MAX_BYTES >> 20) + " MiB");
        }
        if (line.strip().equals("endcmd")) {
            return endBlock();
        }
        int equals = line.indexOf('=');
        if (equals > 0) {
            block.put(line.substring(0, equals).strip(), line.substring(equals + 1));
        }
        return false;
    }

    List<Program> programs() {
        return List.copyOf(programs);
    }

    /** The keys and values that the new job starts with, for {@link #preputsIn}. */
    Bytes note() {
        return new WireWriter()
                .list(preputs.entrySet(), (out, put) -> out.text(put.getKey()).text(put.getValue()))
                .toBytes();
    }

    static Map<String, String> preputsIn(Bytes note) {
        Map<String, String> preputs = new HashMap<>();
        WireReader in = new WireReader(note);
        for (int left = in.integer(); left > 0; left--) {
            preputs.put(in.text(), in.text());
        }
        return preputs;
    }

    private boolean endBlock() {
        Map<String, String> hints = pairs("info");
        String file = field("execname");
        boolean elsewhere = hints.containsKey("path") && !file.contains("/");
        List<Bytes> command = new ArrayList<>();
        command.add(Bytes.latin1(elsewhere ? hints.get("path") + "/" + file : file));
        for (int i = 1; i <= count("argcnt"); i++) {
            command.add(Bytes.latin1(field("arg" + i)));
        }
        programs.add(new Program(
                command,
                new Environment(),
                number("nprocs"),
                Optional.ofNullable(hints.get("wdir")).map(Bytes::latin1),
                Optional.ofNullable(hints.getOrDefault("host", hints.get("hosts")))));
        preputs.putAll(pairs("preput"));
        boolean last = number("spawnssofar") >= number("totspawns");
        block.clear();
        return last;
    }

    private Map<String, String> pairs(String kind) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (int i = 0; i < count(kind + "_num"); i++) {
            pairs.put(field(kind + "_key_" + i), field(kind + "_val_" + i));
        }
        return pairs;
    }

    private int count(String name) {
        return block.containsKey(name) ? number(name) : 0;
    }

    private int number(String name) {
        try {
            return Integer.parseInt(field(name).strip());
        } catch (NumberFormatException e) {
            throw malformed.apply("with no number in " + name + "=");
        }
    }

    private String field(String name) {
        String value = block.get(name);
        if (value == null) {
            throw malformed.apply("without " + name + "=");
        }
        return value;
    }
}
