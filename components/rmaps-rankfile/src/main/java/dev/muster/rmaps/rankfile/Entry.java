package dev.muster.rmaps.rankfile;

import dev.muster.core.HostList;
import dev.muster.core.Parameter;
import dev.muster.core.TextFile;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Program;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One line of a rankfile.
 *
 * @param host {@code [user@]name}, or {@code +nK} for the host at that position of the job's list
 */
record Entry(
        TextFile.Line line, int rank, String host, @Nullable CpuSlots slots) {
    static final String FORM = "Write lines such as 'rank 0=a slot=0-1', 'rank 1=+n2 slot=1:0-2' or 'rank 2=b'.";

    private static final Pattern LINE = Pattern.compile(
            "rank\\s*+(-?\\d++)\\s*+=\\s*+(\\S++)(?:\\s++slots?\\s*+=\\s*+(.++))?", Pattern.CASE_INSENSITIVE);
    private static final Pattern HOST = Pattern.compile(
            "\\+n\\d{1,9}|(?:\\w[\\w.$\\\\-]*+@)?[\\w:][\\w.:%+-]*+",
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS);
    private static final Parameter<Integer> RANK = Parameter.integer("a rank", 0, 0, 9_999_999, "");

    static Entry parse(TextFile.Line line) {
        Matcher words = LINE.matcher(line.uncommented());
        if (!words.matches()) {
            throw line.refusal("'" + line.uncommented() + "' is not a rank with its host", FORM);
        }
        if (!HOST.matcher(words.group(2)).matches()) {
            throw line.refusal("'" + words.group(2) + "' is not a host name", FORM);
        }
        int rank = RANK.parse(words.group(1), line.place());
        String slots = words.group(3);
        try {
            return new Entry(line, rank, words.group(2), slots == null ? null : CpuSlots.parse(slots));
        } catch (IllegalArgumentException e) {
            throw line.refusal("'" + slots + "' is not a list of cores", FORM);
        }
    }

    boolean isRelative() {
        return host.startsWith("+");
    }

    /** Returns the host's number among the program's, or refuses. */
    int hostIn(Program program) {
        int found = isRelative()
                ? Integer.parseInt(host.substring("+n".length()))
                : program.hostNamed(host.substring(host.indexOf('@') + 1)).orElse(program.hostCount());
        if (found < program.hostCount()) {
            return found;
        }
        List<String> names = IntStream.range(0, program.hostCount())
                .mapToObj(program::hostName)
                .toList();
        throw line.refusal(
                host + " is not among the hosts that rank " + rank + " may use, " + HostList.of(names),
                "Name one of those, of which +n0 is the first, or add it with --host or --hostfile.");
    }
}
