package dev.muster.pmi;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the spawns of PMI-1 and PMI-2 have in common. All text has one character per byte. */
public final class PmiSpawn {
    private PmiSpawn() {}

    /** Returns a program with the info keys that Hydra honours, and {@code soft}. MPI has the others ignored. */
    public static OtherJobs.ProgramWithKeys program(
            String file, List<String> arguments, int ranks, Map<String, String> info) {
        boolean elsewhere = info.containsKey("path") && !file.contains("/");
        List<Bytes> command = new ArrayList<>();
        command.add(Bytes.latin1(elsewhere ? info.get("path") + "/" + file : file));
        arguments.forEach(argument -> command.add(Bytes.latin1(argument)));
        Optional<Bytes> hosts = value(info, "host").or(() -> value(info, "hosts"));
        Map<String, List<Bytes>> keys = new HashMap<>();
        // Hydra starts ranks on any host that a spawn names.
        hosts.ifPresent(list -> keys.put("add-host", List.of(list)));
        value(info, "hostfile").ifPresent(name -> {
            keys.put("hostfile", List.of(name));
            keys.put("add-hostfile", List.of(name));
        });
        value(info, "soft").ifPresent(sizes -> keys.put("soft", List.of(sizes)));
        return new OtherJobs.ProgramWithKeys(
                new OtherJobs.Program(
                        command, new Environment(), ranks, value(info, "wdir"), hosts.map(Bytes::toString)),
                keys);
    }

    private static Optional<Bytes> value(Map<String, String> info, String key) {
        return Optional.ofNullable(info.get(key))
                .filter(text -> !text.isEmpty())
                .map(Bytes::latin1);
    }

    /** Returns the note for {@link OtherJobs#spawn} that gives the new job these keys and values. It is never empty. */
    public static Bytes note(Map<String, String> preputs) {
        return new WireWriter()
                .list(preputs.entrySet(), (out, put) -> out.text(put.getKey()).text(put.getValue()))
                .toBytes();
    }

    /** Returns the keys and values in a {@link #note}. */
    public static Map<String, String> preputsIn(Bytes note) {
        Map<String, String> preputs = new HashMap<>();
        WireReader in = new WireReader(note);
        for (int left = in.integer(); left > 0; left--) {
            preputs.put(in.text(), in.text());
        }
        return preputs;
    }
}
