package dev.muster.runtime.placement;

import dev.muster.core.Refusal;
import dev.muster.mca.Settings;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Policy;
import dev.muster.runtime.binding.Binding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What the command line says about placement.
 *
 * @param oversubscribe empty if the user has said neither yes nor no
 * @param minRanks the fewest ranks with which the job may go on after a restart; empty if it needs them all
 */
public record PlacementRequest(
        List<Part> programs,
        Policy policy,
        Numbering numbering,
        Optional<Boolean> oversubscribe,
        boolean noLocal,
        Binding binding,
        OptionalInt minRanks) {
    /** How each program's ranks are numbered across its hosts. */
    public enum Numbering {
        AS_MAPPED,
        BY_SLOT,
        BY_NODE,
        /** One rank of each part of each host in turn. They are the parts that the ranks are mapped by. */
        BY_PART
    }

    /** The most ranks of one job. */
    public static final int MAX_RANKS = 10_000_000;

    /** One program's {@code -n}, {@code --host}, {@code --hostfile} and {@code --nnodes}. */
    public record Part(
            OptionalInt ranks,
            @Nullable String hosts,
            @Nullable String hostfile,
            @Nullable NodeRange nodes) {
        public Part(OptionalInt ranks, @Nullable String hosts, @Nullable String hostfile) {
            this(ranks, hosts, hostfile, null);
        }
    }

    public PlacementRequest {
        long ranks = 0;
        for (Part program : programs) {
            ranks += program.ranks.orElse(1);
        }
        requireWithinLimit(ranks);
    }

    public PlacementRequest(
            List<Part> programs,
            Policy policy,
            Numbering numbering,
            Optional<Boolean> oversubscribe,
            boolean noLocal,
            Binding binding) {
        this(programs, policy, numbering, oversubscribe, noLocal, binding, OptionalInt.empty());
    }

    static void requireWithinLimit(long ranks) {
        if (ranks > MAX_RANKS) {
            throw new Refusal("the job has more than the limit of " + MAX_RANKS + " ranks", "Ask for fewer with -n.");
        }
    }

    /**
     * Whether the job needs to know caches, kinds of cores, memory or devices. If so, {@code DaemonTable.machineOf} gives the full
     * topology of each host that is asked or gets ranks, and so does {@code Daemon.machine} there.
     */
    public boolean needsFullTopology() {
        return binding.gpus().isPresent() || binding.needsFullTopology() || policyNamesCache();
    }

    /** A policy such as {@code cycle=l3cache} counts caches, and says nothing of the binding. */
    private boolean policyNamesCache() {
        for (String word : policy.mapBy()) {
            if (Level.named(word.substring(word.indexOf('=') + 1))
                    .orElse(Level.NODE)
                    .isCache()) {
                return true;
            }
        }
        return false;
    }

    public PlacementRequest with(Binding other) {
        return new PlacementRequest(programs, policy, numbering, oversubscribe, noLocal, other, minRanks);
    }

    /** The value of {@code --nnodes}, which only a job of one program can have. */
    public Optional<NodeRange> nodes() {
        return programs.size() == 1 ? Optional.ofNullable(programs.getFirst().nodes) : Optional.empty();
    }

    /** A site that locks oversubscribing off has said no for the user. */
    public PlacementRequest under(Settings settings) {
        return settings.lock(Planner.OVERSUBSCRIBE.name()).isPresent() && !settings.get(Planner.OVERSUBSCRIBE)
                ? new PlacementRequest(programs, policy, numbering, Optional.of(false), noLocal, binding, minRanks)
                : this;
    }

    /** Returns the same with each program's number of ranks given, or unchanged if there are none. */
    public PlacementRequest sized(List<Integer> programSizes) {
        if (programSizes.isEmpty()) {
            return this;
        }
        List<Part> parts = new ArrayList<>();
        for (Part part : programs) {
            parts.add(new Part(OptionalInt.of(programSizes.get(parts.size())), part.hosts, part.hostfile, part.nodes));
        }
        return new PlacementRequest(parts, policy, numbering, oversubscribe, noLocal, binding, minRanks);
    }
}
