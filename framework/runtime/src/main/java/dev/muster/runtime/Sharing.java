package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.OtherJobs;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What a launch's daemons must know because other jobs use them too.
 *
 * @param settings the job's own, in a DVM; else empty
 * @param heldCpus by the namespace's nodes, the CPUs that other jobs' ranks are bound to
 */
public record Sharing(Bytes settings, Map<Integer, Ranges> heldCpus, Optional<OtherJobs.Parent> parent) {
    static Sharing read(WireReader in) {
        Bytes settings = in.bytes();
        Map<Integer, Ranges> held = new HashMap<>();
        for (int left = in.integer(); left > 0; left--) {
            held.put(in.integer(), Ranges.read(in));
        }
        return new Sharing(
                settings,
                held,
                in.flag()
                        ? Optional.of(new OtherJobs.Parent(Namespace.read(in), in.integer(), in.bytes()))
                        : Optional.empty());
    }

    void write(WireWriter out) {
        out.bytes(settings)
                .list(heldCpus.entrySet(), (w, node) -> node.getValue().write(w.number(node.getKey())));
        out.flag(parent.isPresent());
        if (parent.isPresent()) {
            parent.get().namespace().write(out);
            out.number(parent.get().rank()).bytes(parent.get().note());
        }
    }
}
