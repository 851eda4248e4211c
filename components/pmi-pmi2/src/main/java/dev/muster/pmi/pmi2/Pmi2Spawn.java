package dev.muster.pmi.pmi2;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.pmi.OtherJobs.ProgramWithKeys;
import dev.muster.pmi.PmiSpawn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A spawn. The fields of the whole job come first, and each {@code subcmd} begins those of a program. */
final class Pmi2Spawn {
    private final Function<String, Refusal> malformed;
    private final List<ProgramWithKeys> programs = new ArrayList<>();
    private final Bytes note;

    /** The function makes the refusal for a fault. */
    Pmi2Spawn(List<Map.Entry<String, String>> fields, Function<String, Refusal> malformed) {
        this.malformed = malformed;
        List<Map<String, String>> blocks = new ArrayList<>();
        blocks.add(new HashMap<>());
        for (Map.Entry<String, String> field : fields) {
            if (field.getKey().equals("subcmd")) {
                blocks.add(new HashMap<>());
            }
            blocks.getLast().putIfAbsent(field.getKey(), field.getValue());
        }
        Map<String, String> ofJob = blocks.removeFirst();
        if (number(ofJob, "ncmds") != blocks.size()) {
            throw malformed.apply("whose ncmds= is not the number of its programs");
        }
        note = PmiSpawn.note(pairs(ofJob, "preputcount", "pp"));
        for (Map<String, String> block : blocks) {
            List<String> arguments = new ArrayList<>();
            for (int i = 0; i < count(block, "argc"); i++) {
                arguments.add(field(block, "argv" + i));
            }
            programs.add(PmiSpawn.program(
                    field(block, "subcmd"),
                    arguments,
                    number(block, "maxprocs"),
                    pairs(block, "infokeycount", "info")));
        }
    }

    List<ProgramWithKeys> programs() {
        return List.copyOf(programs);
    }

    Bytes note() {
        return note;
    }

    private Map<String, String> pairs(Map<String, String> block, String counter, String kind) {
        Map<String, String> pairs = new HashMap<>();
        for (int i = 0; i < count(block, counter); i++) {
            pairs.put(field(block, kind + "key" + i), field(block, kind + "val" + i));
        }
        return pairs;
    }

    private int count(Map<String, String> block, String name) {
        return block.containsKey(name) ? number(block, name) : 0;
    }

    private int number(Map<String, String> block, String name) {
        try {
            return Integer.parseInt(field(block, name).strip());
        } catch (NumberFormatException e) {
            throw malformed.apply("with no number in " + name + "=");
        }
    }

    private String field(Map<String, String> block, String name) {
        String value = block.get(name);
        if (value == null) {
            throw malformed.apply("without " + name + "=");
        }
        return value;
    }
}
