package dev.muster.pmi.pmi1;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.pmi.OtherJobs.ProgramWithKeys;
import dev.muster.pmi.PmiSpawn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A spawn, which comes as one field a line, in one block for each program. */
final class SpawnRequest {
    static final int MAX_BYTES = 4 << 20;

    private final List<ProgramWithKeys> programs = new ArrayList<>();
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

    List<ProgramWithKeys> programs() {
        return List.copyOf(programs);
    }

    /** The keys and values that the new job starts with. */
    Bytes note() {
        return PmiSpawn.note(preputs);
    }

    /** Returns the field that marks the ranks which {@code soft} has left out, or "" if all have been started. */
    String errorCodes(Namespace child) {
        if (child.size()
                >= programs.stream().mapToLong(one -> one.program().ranks()).sum()) {
            return "";
        }
        StringBuilder codes = new StringBuilder();
        for (int i = 0; i < programs.size(); i++) {
            int started = child.programSizes().get(i);
            int left = programs.get(i).program().ranks() - started;
            if (codes.length() + 2L * (started + left) > MAX_BYTES) {
                return "";
            }
            codes.repeat(",0", started).repeat(",1", left);
        }
        return " errcodes=" + codes.substring(1);
    }

    private boolean endBlock() {
        List<String> arguments = new ArrayList<>();
        for (int i = 1; i <= count("argcnt"); i++) {
            arguments.add(field("arg" + i));
        }
        programs.add(PmiSpawn.program(field("execname"), arguments, number("nprocs"), pairs("info")));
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
