package dev.muster.pmi.pmix.events;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.pmix.abi.Directives;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.PackedInfo;
import dev.muster.pmi.pmix.abi.Proc;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An event that a rank has sent, on its way to the other nodes. libpmix delivers it on the rank's own.
 *
 * @param targets who it is for; none stands for every rank of every job
 * @param infos each as libpmix packs it, so that values of any type travel
 */
public record Event(int code, Proc source, List<Proc> targets, List<Bytes> infos) {
    static final int RANGE_CUSTOM = 6;
    private static final int RANGE_UNDEFINED = 0;
    private static final int RANGE_NAMESPACE = 3;
    private static final int RANGE_SESSION = 4;
    private static final int RANGE_GLOBAL = 5;

    /** Copies an event that libpmix passed, unless its range holds no rank of another node. */
    public static Optional<Event> copy(Library library, int code, Proc source, int range, long array, long length) {
        List<Proc> listed = new ArrayList<>();
        List<Bytes> infos = new ArrayList<>();
        for (long info = array; info < array + length * Directives.INFO_BYTES; info += Directives.INFO_BYTES) {
            if (EventInfos.listsTargets(info)) {
                listed.addAll(EventInfos.procsIn(info));
            } else {
                infos.add(PackedInfo.pack(library, info));
            }
        }
        return targetsOf(range, source, listed).map(targets -> new Event(code, source, targets, infos));
    }

    static Optional<List<Proc>> targetsOf(int range, Proc source, List<Proc> listed) {
        return switch (range) {
            case RANGE_NAMESPACE -> Optional.of(List.of(new Proc(source.job(), Proc.EVERY_RANK)));
            case RANGE_UNDEFINED, RANGE_SESSION, RANGE_GLOBAL -> Optional.of(List.of());
            case RANGE_CUSTOM -> listed.isEmpty() ? Optional.empty() : Optional.of(listed);
            default -> Optional.empty();
        };
    }

    static Event decode(Bytes message) {
        WireReader in = new WireReader(message);
        // Codes and the wildcard rank are negative, and numbers travel unsigned.
        return new Event((int) in.number(), readProc(in), in.list(Event::readProc), in.list(WireReader::bytes));
    }

    public Bytes encode() {
        WireWriter out = new WireWriter().number(Integer.toUnsignedLong(code));
        writeProc(out, source);
        return out.list(targets, Event::writeProc)
                .list(infos, WireWriter::bytes)
                .toBytes();
    }

    /** The jobs that it is for; none stands for all. */
    public List<String> jobs() {
        return targets.stream().map(Proc::job).distinct().toList();
    }

    /** Returns those of its targets that belong to one job. */
    List<Proc> targetsIn(String job) {
        return targets.isEmpty()
                ? List.of(new Proc(job, Proc.EVERY_RANK))
                : targets.stream().filter(target -> target.job().equals(job)).toList();
    }

    private static Proc readProc(WireReader in) {
        return new Proc(in.text(), (int) in.number());
    }

    private static void writeProc(WireWriter out, Proc proc) {
        out.text(proc.job()).number(Integer.toUnsignedLong(proc.rank()));
    }
}
