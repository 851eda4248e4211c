package dev.muster.runtime.binding;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Works out the CPUs of one node's ranks. The daemon does it for the launch, and the head for {@code muster map}. */
public final class Binder {
    private final Binding binding;
    private final BindTo bindTo;

    /** The positions in a rankfile or a list count the parts of this. */
    private final Topology whole;

    /** What the job's CPU set and other jobs leave of it. */
    private final Topology machine;

    private Binder(Binding binding, Topology whole, Topology machine) {
        this.binding = binding;
        this.whole = whole;
        this.machine = machine;
        bindTo = binding.bindTo();
    }

    /**
     * Returns each rank's CPUs, which are none if it runs unbound, or refuses.
     *
     * @param pinned the ranks, of any node, whose cores a rankfile gives
     * @param held the CPUs that other jobs' ranks are bound to
     */
    public static List<Ranges> bind(
            Binding binding, Topology whole, int[] ranks, Map<Integer, CpuSlots> pinned, Ranges held) {
        boolean confined = !binding.cpuSet().isEmpty();
        Topology inSet = confined ? new CpuSet(binding.cpuSet()).within(whole, binding.cpu()) : whole;
        Topology own = binding.needsFullTopology() || lacksNumaNodes(inSet) ? withWhatIsNamed(binding, inSet) : inSet;
        boolean ifFits = binding.bindTo().ifFits;
        boolean free = held.isEmpty() || (binding.overload() && !ifFits);
        boolean named = !pinned.isEmpty() || binding.bindTo().form == BindTo.Form.LIST;
        Topology usable = free || named ? own : own.without(held);
        List<Ranges> cpus = new ArrayList<>(Collections.nCopies(ranks.length, Ranges.NONE));
        if (!usable.cpus().isEmpty()) {
            new Binder(binding.on(whole), whole, usable).fill(cpus, ranks, pinned);
        }
        boolean clashes = !free && (usable.cpus().isEmpty() ? binding.isSaid() : overlaps(cpus, held));
        // Ranks that may share CPUs do better unbound than crowded onto the few that other jobs leave.
        clashes |= !free && !named && binding.overload() && ranks.length > usable.count(binding.cpu());
        if (clashes && !(ifFits && pinned.isEmpty())) {
            throw new Refusal("other jobs' ranks are bound to " + held.named("CPU"), "Use --bind-to none.");
        }
        for (int i = 0; i < cpus.size(); i++) {
            if (clashes || cpus.get(i).isEmpty()) {
                cpus.set(i, confined ? inSet.cpus() : Ranges.NONE);
            }
        }
        return cpus;
    }

    private static boolean lacksNumaNodes(Topology machine) {
        for (Topology.Cpu cpu : machine.threads()) {
            if (cpu.numa() == Topology.NO_NUMA_NODE) {
                return true;
            }
        }
        return false;
    }

    /** Leaves out the CPUs that lack a cache or NUMA node which the binding names. A missing cache or device is refused even with :if-fits. */
    private static Topology withWhatIsNamed(Binding binding, Topology machine) {
        BindTo bindTo = binding.bindTo();
        if (!bindTo.devices.isEmpty()) {
            NamedDevices.require(bindTo.devices, machine);
        }
        Topology left = machine;
        for (Level level : List.of(
                binding.across(),
                bindTo.level.orElse(Level.NODE),
                binding.numbering().orElse(Level.NODE))) {
            if (level.isCache() || level == Level.NUMA) {
                left = left.within(widen(left.cpus(), CpuAssigner.cpusOf(left, level)));
            }
            if (left.cpus().isEmpty()) {
                throw new Refusal(
                        "none of " + machine.cpus().named("CPU") + " has an " + level.noun(),
                        "Name another part, such as numa or socket.");
            }
        }
        return left;
    }

    private static boolean overlaps(List<Ranges> cpus, Ranges held) {
        for (Ranges own : cpus) {
            if (own.overlaps(held)) {
                return true;
            }
        }
        return false;
    }

    private void fill(List<Ranges> cpus, int[] ranks, Map<Integer, CpuSlots> pinned) {
        List<Integer> unpinned = new ArrayList<>();
        for (int i = 0; i < ranks.length && bindTo.form != BindTo.Form.NONE; i++) {
            CpuSlots slots = pinned.get(ranks[i]);
            if (slots == null) {
                unpinned.add(i);
            } else {
                cpus.set(i, allowed(resolve(slots)));
            }
        }
        // Fewer ranks than cores stay unbound, or two small jobs would both sit on core 0.
        boolean fillsNode = unpinned.size() == ranks.length
                && ranks.length == machine.count(Level.CORE)
                && binding.cpuSet().isEmpty();
        if (!unpinned.isEmpty() && (binding.isSaid() || fillsNode)) {
            List<Ranges> dealt = bindTo.ifFits ? dealIfItFits(unpinned.size()) : deal(unpinned.size());
            for (int i = 0; i < dealt.size(); i++) {
                cpus.set(unpinned.get(i), dealt.get(i));
            }
        }
    }

    private Ranges resolve(CpuSlots slots) {
        return slots.on(whole)
                .orElseThrow(() -> new Refusal(
                        "the rankfile's slot=" + slots + " is outside the " + available(whole, Level.PACKAGE) + " and "
                                + available(whole, Level.CORE) + " that may be used",
                        "Count sockets and cores from 0, among those that are allowed."));
    }

    /** Returns those of the CPUs that may be used, or refuses if none may. */
    private Ranges allowed(Ranges named) {
        Ranges cpus = named.without(named.without(machine.cpus()));
        if (cpus.isEmpty() && !named.isEmpty()) {
            throw new Refusal(
                    "cannot bind a rank to " + named.named("CPU") + ": only "
                            + machine.cpus().named("CPU") + " may be used",
                    "Name CPUs among those.");
        }
        return cpus;
    }

    private List<Ranges> dealIfItFits(int count) {
        boolean byThread = bindTo.form == BindTo.Form.ROUND_ROBIN
                || bindTo.form == BindTo.Form.SHARE
                || bindTo.level.orElse(Level.CORE) == Level.HWTHREAD;
        try {
            return binding.overload() || count <= machine.count(byThread ? Level.HWTHREAD : binding.cpu())
                    ? deal(count)
                    : List.of();
        } catch (Refusal doesNotFit) {
            return List.of();
        }
    }

    private List<Ranges> deal(int count) {
        if (bindTo.form == BindTo.Form.LIST) {
            return listed(count);
        }
        if (bindTo.form == BindTo.Form.SHARE) {
            return shares(count);
        }
        if (bindTo.form == BindTo.Form.DEVICE) {
            List<Ranges> atDevices = new NamedDevices(bindTo.devices, whole).cpus(count, machine);
            return CpuAssigner.numbered(atDevices, machine, binding.numbering().orElse(Level.NODE));
        }
        if (bindTo.isNear()) {
            return widened(count);
        }
        boolean counted = bindTo.count > 0 || bindTo.acrossCount > 1 || bindTo.acrossShares;
        return binding.isSaid() && (counted || bindTo.form == BindTo.Form.ROUND_ROBIN)
                ? domains(count)
                : widened(count);
    }

    private List<Ranges> listed(int count) {
        List<Ranges> cpus = new ArrayList<>();
        boolean wraps = bindTo.overload.orElse(false);
        for (int rank = 0; rank < (wraps ? count : Math.min(count, bindTo.list.size())); rank++) {
            Ranges entry = bindTo.list.get(rank % bindTo.list.size());
            cpus.add(allowed(bindTo.level.isPresent() ? CpuSet.partsAt(entry, bindTo.level.get(), whole) : entry));
        }
        if (cpus.size() < count && bindTo.overload.isPresent()) {
            throw new Refusal(
                    "--bind-to " + bindTo + " has too few entries for " + count + " ranks",
                    "Give one for each rank of a host.");
        }
        return cpus;
    }

    private List<Ranges> shares(int count) {
        if (count > machine.count(Level.HWTHREAD) && !binding.overload()) {
            throw tooFew(count, 1, Level.HWTHREAD);
        }
        return CpuAssigner.numbered(
                Shares.of(machine, count),
                machine,
                binding.numbering().orElse(bindTo.inOrder ? Level.NODE : binding.across()));
    }

    private List<Ranges> domains(int count) {
        Domains domains = new Domains(binding, machine, count);
        Level level = domains.level();
        boolean exclusive = (level == Level.HWTHREAD || level == Level.CORE) && !binding.overload();
        if (exclusive && !domains.suffice()) {
            throw tooFew(count, domains.size(), level);
        }
        if (exclusive && domains.overfillARegion()) {
            throw doNotFit(count, domains.size(), level);
        }
        return CpuAssigner.numbered(domains.deal(), machine, binding.numbering().orElse(Level.NODE));
    }

    /** Gives each rank cores or threads of its own, and then widens those to what it is bound to. */
    private List<Ranges> widened(int count) {
        Level target = bindTo.level.orElse(Level.CORE);
        // Ranks that are bound to cores get one each while those last, even if threads count as CPUs.
        boolean wholeCores = bindTo.form == BindTo.Form.PART
                && target == Level.CORE
                && (binding.cpusPerRank() == 0 || bindTo.count > 0)
                && binding.across() != Level.HWTHREAD
                && count <= machine.count(Level.CORE);
        boolean byThread = binding.isSaid()
                && (target == Level.HWTHREAD
                        || binding.across() == Level.HWTHREAD
                        || (binding.cpu() == Level.HWTHREAD && !wholeCores));
        Level unit = byThread ? Level.HWTHREAD : Level.CORE;
        int perRank = bindTo.isNear() && bindTo.count > 0 ? bindTo.count : Math.max(1, binding.cpusPerRank());
        // Ranks that are bound to a whole socket share it in any case.
        boolean exclusive = !binding.overload() && (target == Level.HWTHREAD || target == Level.CORE || perRank > 1);
        if (exclusive && (long) count * perRank > machine.count(unit)) {
            throw tooFew(count, perRank, unit);
        }
        List<Ranges> assigned =
                bindTo.isNear() ? nearest(count, unit, perRank) : assigned(count, unit, perRank, exclusive);
        Level bound = bindTo.level.orElse(unit);
        if (bound == unit) {
            return assigned;
        }
        List<Ranges> wholes = CpuAssigner.cpusOf(machine, bound);
        List<Ranges> cpus = new ArrayList<>();
        for (Ranges own : assigned) {
            cpus.add(widen(own, wholes));
        }
        return cpus;
    }

    private List<Ranges> assigned(int count, Level unit, int perRank, boolean exclusive) {
        CpuAssigner assigner = new CpuAssigner(binding, machine, unit, perRank);
        for (int rank = 0; rank < count; rank++) {
            if (!assigner.assignNext(exclusive)) {
                throw doNotFit(count, perRank, unit);
            }
        }
        return assigner.inOrder();
    }

    private List<Ranges> nearest(int count, Level unit, int perRank) {
        List<Ranges> cpus =
                new NamedDevices(bindTo.devices, whole).nearest(count, CpuAssigner.cpusOf(machine, unit), perRank);
        return CpuAssigner.numbered(cpus, machine, binding.numbering().orElse(Level.NODE));
    }

    static Ranges widen(Ranges own, List<Ranges> wholes) {
        Ranges cpus = Ranges.NONE;
        for (Ranges part : wholes) {
            cpus = part.overlaps(own) ? cpus.union(part) : cpus;
        }
        return cpus;
    }

    private Refusal doNotFit(int count, int perRank, Level unit) {
        return new Refusal(
                count + " ranks of " + counted(perRank, unit.noun()) + " each do not fit into the "
                        + available(machine, binding.across()) + " that may be used",
                "Put fewer ranks on each, or map by slot.");
    }

    private Refusal tooFew(int count, int perRank, Level unit) {
        boolean plain = bindTo.onlyQualifies() || bindTo.plainLevel().isPresent();
        return new Refusal(
                "cannot bind " + counted(count, "rank") + " to " + counted(perRank, unit.noun()) + " each: only "
                        + available(machine, unit) + " may be used",
                "Put fewer ranks on the host, use --bind-to none, or let them share with --bind-to "
                        + (plain ? unit.name().toLowerCase(Locale.ROOT) : bindTo) + ":overload-allowed.");
    }

    static String available(Topology machine, Level level) {
        return counted(machine.count(level), level.noun());
    }

    private static String counted(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
