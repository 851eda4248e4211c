package dev.muster.runtime.binding;

import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How ranks are to be laid out inside each node.
 *
 * @param spread the parts of a node that ranks are dealt to; the node itself if {@code --map-by} names none
 * @param ranksPerPart how many ranks each of those gets before the next does, as {@code ppr} says; else 0
 * @param cpusPerRank the value of {@code PE=}; else 0
 * @param numbering the parts across which consecutive ranks go, if {@code --rank-by} names any inside a node
 * @param cpu what counts as one CPU, for slots too: a core or a hardware thread
 * @param cpuSet the value of {@code --cpu-set}, or ""
 * @param oversubscribe whether the user has allowed that
 * @param bySize what takes the place of {@code bindTo} in a small job, until {@link #forJob} has chosen
 * @param byHost what takes its place on some hosts, as a hostfile says
 * @param memory the value of {@code --bind-memory}, or ""
 * @param gpus the value of {@code --gpus-per-rank}
 */
public record Binding(
        Level spread,
        int ranksPerPart,
        int cpusPerRank,
        Optional<Level> numbering,
        Level cpu,
        String cpuSet,
        boolean oversubscribe,
        BindTo bindTo,
        List<BindTo> bySize,
        Map<String, BindTo> byHost,
        String memory,
        Optional<GpusPerRank> gpus) {
    public static final Binding DEFAULT = to(BindTo.UNSAID);
    public static final Binding OFF = to(BindTo.NONE);

    public Binding(
            Level spread,
            int ranksPerPart,
            int cpusPerRank,
            Optional<Level> numbering,
            Level cpu,
            String cpuSet,
            boolean oversubscribe,
            BindTo bindTo,
            List<BindTo> bySize,
            Map<String, BindTo> byHost) {
        this(
                spread,
                ranksPerPart,
                cpusPerRank,
                numbering,
                cpu,
                cpuSet,
                oversubscribe,
                bindTo,
                bySize,
                byHost,
                "",
                Optional.empty());
    }

    public Binding withGpus(Optional<GpusPerRank> other) {
        return new Binding(
                spread,
                ranksPerPart,
                cpusPerRank,
                numbering,
                cpu,
                cpuSet,
                oversubscribe,
                bindTo,
                bySize,
                byHost,
                memory,
                other);
    }

    /** Returns what {@code --bind-to} asks for by itself. */
    public static Binding to(BindTo bindTo) {
        return new Binding(Level.NODE, 0, 0, Optional.empty(), Level.CORE, "", false, bindTo, List.of(), Map.of());
    }

    /** Returns the binding of a job of that size, in which these hosts have their own. */
    public Binding forJob(int ranks, Map<String, BindTo> hosts) {
        BindTo chosen = bindTo;
        for (BindTo small : bySize) {
            if (ranks <= small.maxRanks() && (chosen.maxRanks() == 0 || small.maxRanks() < chosen.maxRanks())) {
                chosen = small;
            }
        }
        return with(chosen, hosts);
    }

    /** Returns the binding of a job that may oversubscribe, by an option or by a parameter. The default stays as it is. */
    public Binding oversubscribing() {
        return isSaid()
                ? new Binding(
                        spread,
                        ranksPerPart,
                        cpusPerRank,
                        numbering,
                        cpu,
                        cpuSet,
                        true,
                        bindTo,
                        bySize,
                        byHost,
                        memory,
                        gpus)
                : this;
    }

    /** Whether a host that has more ranks than slots leaves them unbound. */
    public boolean needsSlots() {
        return bindTo.ifFits && !overload();
    }

    /** Returns the same with the ranks of these hosts unbound, unless a host has a binding of its own. */
    public Binding offOn(List<String> hosts) {
        Map<String, BindTo> all = new HashMap<>(byHost);
        for (String host : hosts) {
            all.putIfAbsent(host, BindTo.NONE);
        }
        return with(bindTo, all);
    }

    public Binding on(String host) {
        return byHost.isEmpty() ? this : with(byHost.getOrDefault(host, bindTo), Map.of());
    }

    /** Returns the same with a scheduler's CPUs taken for cores or for threads, as the machine has it. */
    Binding on(Topology machine) {
        BindTo settled = bindTo.on(machine);
        return settled.equals(bindTo) ? this : with(settled, byHost);
    }

    /** Whether the options leave the ranks' CPUs to each host. */
    public boolean isOpen() {
        return bindTo.form == BindTo.Form.UNSAID && cpusPerRank == 0 && cpuSet.isEmpty();
    }

    /** Returns the binding of ranks that keep to the job's CPU set and are not bound otherwise. */
    public Binding onlyCpuSet() {
        return with(BindTo.NONE, Map.of());
    }

    /** Returns the same layout with another value of {@code --bind-to}, to which the present one's qualifiers are added. */
    public Binding boundTo(String value) {
        return with(BindTo.parse(value + (bindTo.onlyQualifies() ? bindTo : "")), Map.of());
    }

    /** Returns the binding for a part of the machine that is within the CPU set already. */
    public Binding withoutCpuSet() {
        return new Binding(
                spread,
                ranksPerPart,
                cpusPerRank,
                numbering,
                cpu,
                "",
                oversubscribe,
                bindTo,
                bySize,
                byHost,
                memory,
                gpus);
    }

    /** Whether the options say where in a node each rank sits, and do not just have the ranks fill it. */
    public boolean laysOutRanks() {
        return bindTo.form == BindTo.Form.LIST
                || bindTo.acrossShares
                || !bindTo.devices.isEmpty()
                || numbering.isPresent()
                || !List.of(Level.NODE, Level.CORE, Level.HWTHREAD).contains(across());
    }

    private Binding with(BindTo other, Map<String, BindTo> hosts) {
        return new Binding(
                spread,
                ranksPerPart,
                cpusPerRank,
                numbering,
                cpu,
                cpuSet,
                oversubscribe,
                other,
                List.of(),
                hosts,
                memory,
                gpus);
    }

    /** Returns what a spawned job takes over. A list or a share describes the parent's ranks, and no others. */
    public Binding inherited() {
        boolean passes = bindTo.form != BindTo.Form.LIST && bindTo.form != BindTo.Form.SHARE && !bindTo.ifFits;
        BindTo passed = passes && !bindTo.onlyQualifies() ? bindTo : BindTo.UNSAID;
        boolean said = !passed.onlyQualifies();
        return new Binding(
                Level.NODE,
                0,
                0,
                Optional.empty(),
                passed.plainLevel().orElse(Level.CORE) == Level.HWTHREAD || !cpuSet.isEmpty() ? cpu : Level.CORE,
                cpuSet,
                oversubscribe && said,
                passed,
                List.of(),
                Map.of(),
                said && !memory.isEmpty() && new MemoryBinding(memory).followsCpus() ? memory : "",
                Optional.empty());
    }

    /** Returns a spawn's own binding, with what it has {@link #inherited} wherever it says nothing. */
    public Binding orElse(Binding inherited) {
        boolean takesTarget = bindTo.onlyQualifies() && cpusPerRank == 0 && !inherited.bindTo.onlyQualifies();
        boolean takesSet = cpuSet.isEmpty() && !inherited.cpuSet.isEmpty();
        return new Binding(
                spread,
                ranksPerPart,
                cpusPerRank,
                numbering,
                takesSet || (takesTarget && cpu == Level.CORE) ? inherited.cpu : cpu,
                takesSet ? inherited.cpuSet : cpuSet,
                oversubscribe,
                takesTarget ? inherited.bindTo.with(bindTo.toString()) : bindTo,
                bySize,
                byHost,
                memory.isEmpty() && takesTarget ? inherited.memory : memory,
                gpus);
    }

    /** Whether ranks may be bound to CPUs that others have. Open MPI 4's manual has --oversubscribe allow that too. */
    boolean overload() {
        return bindTo.overload.orElse(oversubscribe && !bindTo.ifFits);
    }

    /** Whether the user has said that no rank is to be bound. */
    public boolean isOff() {
        return bindTo.form == BindTo.Form.NONE && cpuSet.isEmpty() && !isAskedForOnAHost();
    }

    /** Whether the options insist on a binding, which a node may have to refuse. */
    public boolean isAskedFor() {
        return (isSaid() && !bindTo.ifFits) || !cpuSet.isEmpty() || isAskedForOnAHost() || needsFullTopology();
    }

    /** Whether it names a cache, a kind of core, a device or memory. */
    public boolean needsFullTopology() {
        boolean needs = spread.isCache()
                || numbering.orElse(Level.NODE).isCache()
                || bindTo.needsFullTopology()
                || !memory.isEmpty()
                || keepsToKinds();
        for (BindTo small : bySize) {
            needs |= small.needsFullTopology();
        }
        return needs;
    }

    /** Whether the CPU set names kinds of cores. Only those then count, for slots too. */
    public boolean keepsToKinds() {
        return !cpuSet.isEmpty() && new CpuSet(cpuSet).namesKinds();
    }

    /** Whether the options say what to bind to, rather than leaving that to each node. */
    public boolean isSaid() {
        return bindTo.form != BindTo.Form.NONE && (bindTo.form != BindTo.Form.UNSAID || cpusPerRank > 0);
    }

    private boolean isAskedForOnAHost() {
        for (BindTo own : byHost.values()) {
            if (own.form != BindTo.Form.NONE) {
                return true;
            }
        }
        return false;
    }

    /** The parts that ranks are dealt to. */
    Level across() {
        return bindTo.across.orElse(spread);
    }
}
