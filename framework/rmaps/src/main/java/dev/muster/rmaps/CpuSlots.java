package dev.muster.rmaps;

import dev.muster.core.Ranges;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The cores that one rank is bound to, as a rankfile gives them: {@code 0-1}, {@code 1:0-2} for cores of socket 1,
 * {@code 0:*}, or several such joined by {@code ;}. Sockets and cores count from 0 among those that the daemon may use.
 */
public final class CpuSlots {
    private static final int EVERY = -1;

    /** Either range may be {@link #EVERY}. Without sockets, cores count through the whole machine. */
    private record Span(boolean inSocket, int firstSocket, int lastSocket, int firstCore, int lastCore) {}

    private final String text;
    private final List<Span> spans = new ArrayList<>();

    private CpuSlots(String text) {
        this.text = text;
    }

    /** Throws {@link IllegalArgumentException} if the text has another form. */
    public static CpuSlots parse(String text) {
        CpuSlots slots = new CpuSlots(text);
        for (String group : text.split(";", -1)) {
            int[] sockets = null;
            for (String item : group.split(",", -1)) {
                int colon = item.indexOf(':');
                sockets = colon < 0 ? sockets : range(item.substring(0, colon));
                int[] cores = range(item.substring(colon + 1));
                slots.spans.add(
                        sockets == null
                                ? new Span(false, 0, 0, cores[0], cores[1])
                                : new Span(true, sockets[0], sockets[1], cores[0], cores[1]));
            }
        }
        return slots;
    }

    private static int[] range(String text) {
        if (text.strip().equals("*")) {
            return new int[] {0, EVERY};
        }
        String[] ends = text.split("-", 2);
        int[] range = {Integer.parseInt(ends[0].strip()), Integer.parseInt(ends[ends.length - 1].strip())};
        if (range[1] < range[0]) {
            throw new IllegalArgumentException(text);
        }
        return range;
    }

    /** Returns the hardware threads of those cores, or nothing if the machine lacks one of them. */
    public Optional<Ranges> on(Topology machine) {
        Ranges cpus = Ranges.NONE;
        for (Span span : spans) {
            List<Topology> sockets = pick(
                    span.inSocket ? machine.parts(Level.PACKAGE) : List.of(machine), span.firstSocket, span.lastSocket);
            if (sockets.isEmpty()) {
                return Optional.empty();
            }
            for (Topology socket : sockets) {
                List<Topology> cores = pick(socket.parts(Level.CORE), span.firstCore, span.lastCore);
                if (cores.isEmpty()) {
                    return Optional.empty();
                }
                for (Topology core : cores) {
                    cpus = cpus.union(core.cpus());
                }
            }
        }
        return Optional.of(cpus);
    }

    private static List<Topology> pick(List<Topology> parts, int first, int last) {
        return last == EVERY ? parts : last < parts.size() ? parts.subList(first, last + 1) : List.of();
    }

    /** The text that it was parsed from. */
    @Override
    public String toString() {
        return text;
    }
}
