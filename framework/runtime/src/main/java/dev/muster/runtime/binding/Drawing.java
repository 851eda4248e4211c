package dev.muster.runtime.binding;

import dev.muster.core.Ranges;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.StringJoiner;

/** Draws a binding as mpirun does: sockets in brackets, cores between slashes, and a B for each bound thread. */
public final class Drawing {
    private Drawing() {}

    /** Such as {@code [BB/..][../..]}. Only what the daemon may use is drawn. */
    public static String of(Topology machine, Ranges bound) {
        StringBuilder drawing = new StringBuilder();
        for (Topology socket : machine.parts(Level.PACKAGE)) {
            StringJoiner cores = new StringJoiner("/", "[", "]");
            for (Topology core : socket.parts(Level.CORE)) {
                StringBuilder threads = new StringBuilder();
                for (int cpu : core.cpus().toArray()) {
                    threads.append(bound.contains(cpu) ? 'B' : '.');
                }
                cores.add(threads);
            }
            drawing.append(cores);
        }
        return drawing.toString();
    }
}
