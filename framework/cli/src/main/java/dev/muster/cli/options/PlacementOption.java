package dev.muster.cli.options;

import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.mca.Setting;
import dev.muster.runtime.placement.PlacementRequest;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** An option of placement under all of its names, of which the first carries the help. */
public enum PlacementOption {
    RANKS("N", "Ranks of this program (also -np). Default: one per slot, or room for a rank.", "n", "np"),
    HOSTS("LIST", "Hosts of this program, as a,b:4,node[01-16]:8 (also -H, -hosts).", "host", "H", "hosts"),
    HOSTFILE("FILE", "File of hosts and slots (also --machinefile, -f).", "hostfile", "machinefile", "f"),
    RANKFILE("FILE", "File of each rank's host and cores (also -rf).", "rankfile", "rf"),
    NODES("MIN[:MAX]", "Run on this many of the hosts. With a range, a restart takes as many as are up.", "nnodes"),
    PER_NODE("N", "Ranks per host, and not srun's count of hosts (also --npernode).", "N", "npernode"),
    PER_TURN("N", "Ranks that each host gets in turn. Unlike -N, it may exceed the slots.", "ppn"),
    MAP_BY(
            "POLICY",
            "slot (default), node, core, socket, seq, ppr:N:node (N ranks per node) and more; :PE=n gives n cores.",
            "map-by"),
    RANK_BY("ORDER", "Number the ranks by slot, node, hwthread, core, l3cache, socket or numa.", "rank-by"),
    BIND_TO(
            "PART",
            "Bind each rank to a hwthread, core, l3cache, socket, numa, share, device=NAME, user:LIST or none.",
            "bind-to"),
    BIND_MEMORY("POLICY", "Keep each rank's memory to its NUMA node: strict, preferred or interleaved.", "bind-memory"),
    CPU_SET("LIST", "Keep the ranks to these cores of each host: 0-3,8, performance or efficiency.", "cpu-set"),
    GPUS_PER_RANK(
            "N", "GPUs of each rank, as 1 or 1/2; :peers-visible lets it see the other ranks' too.", "gpus-per-rank"),
    OVERSUBSCRIBE("", "Let hosts run more ranks than they have slots, up to max_slots.", "oversubscribe"),
    NO_LOCAL("", "Run no rank on this machine.", "nolocal"),

    // What mpirun has deprecated and job scripts still say.
    NO_OVERSUBSCRIBE("", null, "nooversubscribe"),
    PER_SOCKET("N", null, "npersocket");

    private final String argument;
    private final @Nullable String help;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> spellings;

    PlacementOption(String argument, @Nullable String help, String... spellings) {
        this.argument = argument;
        this.help = help;
        this.spellings = List.of(spellings);
    }

    public List<String> spellings() {
        return spellings;
    }

    public void addTo(List<Option> options) {
        addTo(options, help);
    }

    public void addTo(List<Option> options, @Nullable String help) {
        for (String spelling : spellings) {
            options.add(Syntax.option(spelling, argument, spelling.equals(spellings.getFirst()) ? help : null));
        }
    }

    /** Returns each use of the option, in the order typed. */
    public List<Option> uses(List<CommandLine> lines) {
        return Syntax.uses(lines, spellings.toArray(new String[0]));
    }

    public boolean isIn(List<CommandLine> lines) {
        return !uses(lines).isEmpty();
    }

    /** Refuses two different values. */
    @Nullable
    public String value(List<CommandLine> lines) {
        return Syntax.single(lines, spellings.toArray(new String[0])).orElse(null);
    }

    /** Returns 0 if the option is absent. */
    int count(List<CommandLine> lines) {
        String text = value(lines);
        return text == null ? 0 : count("-" + uses(lines).getFirst().getKey(), text);
    }

    static int count(String name, String text) {
        return Parameter.integer(name, 1, 1, PlacementRequest.MAX_RANKS, "").parse(text, Setting.COMMAND_LINE);
    }

    static Refusal contradiction(String one, String other) {
        return new Refusal(one + " contradicts " + other, "Keep one of the two.");
    }
}
