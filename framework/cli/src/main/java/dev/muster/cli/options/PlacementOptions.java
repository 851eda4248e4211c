package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.ras.HostSyntax;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Policy;
import dev.muster.runtime.placement.NodeRange;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.PlacementRequest.Numbering;
import dev.muster.server.job.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The options that say how many ranks run, and where. */
public final class PlacementOptions {
    private static final String PARTS = "hwthread, core, l1cache, l2cache, l3cache, socket, package, numa, and span";

    /** An option replaces all those of its kind that come from a snapshot or from a batch's command line. */
    public static final List<List<PlacementOption>> KINDS = List.of(
            List.of(PlacementOption.HOSTS, PlacementOption.HOSTFILE, PlacementOption.RANKFILE),
            List.of(
                    PlacementOption.MAP_BY,
                    PlacementOption.PER_NODE,
                    PlacementOption.PER_TURN,
                    PlacementOption.PER_SOCKET),
            List.of(PlacementOption.BIND_TO),
            List.of(PlacementOption.OVERSUBSCRIBE, PlacementOption.NO_OVERSUBSCRIBE));

    private PlacementOptions() {}

    public static List<Option> all() {
        List<Option> options = new ArrayList<>();
        for (PlacementOption option : PlacementOption.values()) {
            option.addTo(options);
        }
        return options;
    }

    /** Refuses a value that is wrong by itself, if the option is one of these. The name has its dashes. */
    public static void check(String name, List<Bytes> values) {
        List<Bytes> words = new ArrayList<>(List.of(Bytes.utf8(name)));
        words.addAll(values);
        Syntax syntax = new Syntax("run", all(), Set.of());
        if (syntax.next(words).isPresent()) {
            String hosts = request(List.of(syntax.parse(words).line()), Caller.SELF, false)
                    .programs()
                    .getFirst()
                    .hosts();
            if (hosts != null) {
                HostSyntax.parseOption(hosts);
            }
        }
    }

    /** Takes one command line per program; options of the whole job may stand in any of them. */
    public static PlacementRequest request(List<CommandLine> perProgram) {
        return request(perProgram, Caller.SELF);
    }

    public static PlacementRequest request(List<CommandLine> perProgram, Caller caller) {
        return request(perProgram, caller, true);
    }

    /** Unless the lines are {@code whole}, an option may lack another that it needs. */
    private static PlacementRequest request(List<CommandLine> perProgram, Caller caller, boolean whole) {
        List<PlacementRequest.Part> programs = new ArrayList<>();
        for (CommandLine line : perProgram) {
            programs.add(part(List.of(line), caller));
        }
        if (PlacementOption.NODES.isIn(perProgram)) {
            checkBesideNodes(perProgram);
        }
        MapBy mapBy = new MapBy(perProgram);
        if (whole) {
            mapBy.requireDeviceWithDistance();
        }
        if (mapBy.words.contains("cycle")) {
            requireCountsForTurns(perProgram);
        }
        String rankBy = Objects.requireNonNullElse(PlacementOption.RANK_BY.value(perProgram), "")
                .strip()
                .toLowerCase(Locale.ROOT);
        if (!rankBy.isEmpty() && mapBy.words.contains("rankfile")) {
            throw PlacementOption.contradiction("--rank-by " + rankBy, "the rankfile, which numbers the ranks");
        }
        Optional<Level> spanned = rankBy.endsWith("span")
                ? Optional.of(whole ? spanned(rankBy, mapBy, programs.size()) : Level.NODE)
                : Optional.empty();
        return new PlacementRequest(
                programs,
                new Policy(mapBy.words, mapBy.file == null ? null : caller.fileToRead("file", mapBy.file)),
                spanned.isPresent() ? Numbering.BY_PART : numbering(rankBy),
                mapBy.oversubscribe || mapBy.noOversubscribe ? Optional.of(mapBy.oversubscribe) : Optional.empty(),
                mapBy.noLocal,
                BindingOptions.read(perProgram, mapBy, spanned.isPresent() ? spanned : Level.named(rankBy)),
                minRanks(perProgram, programs));
    }

    private static void checkBesideNodes(List<CommandLine> perProgram) {
        if (perProgram.size() > 1) {
            throw new Refusal(
                    "--nnodes does not say how several programs are to share the hosts",
                    "Drop it, and give each program its -n.");
        }
        if (Syntax.has(perProgram, "min-ranks")) {
            throw PlacementOption.contradiction("--nnodes", "--min-ranks");
        }
        if (PlacementOption.RANKFILE.isIn(perProgram)) {
            throw PlacementOption.contradiction("--nnodes", "the rankfile, which names each rank's host");
        }
    }

    private static OptionalInt minRanks(List<CommandLine> perProgram, List<PlacementRequest.Part> programs) {
        Optional<String> text = Syntax.single(perProgram, "min-ranks");
        if (text.isEmpty()) {
            return OptionalInt.empty();
        }
        int fewest = PlacementOption.count("--min-ranks", text.get());
        if (programs.size() > 1) {
            throw new Refusal(
                    "--min-ranks does not say which of several programs is to get fewer ranks",
                    "Drop it, and list a spare host.");
        }
        int ranks = programs.getFirst().ranks().orElse(fewest);
        if (fewest > ranks) {
            throw new Refusal("--min-ranks " + fewest + " is more than -n " + ranks, "Give a lower --min-ranks.");
        }
        return OptionalInt.of(fewest);
    }

    /** A cycle does not ask the hosts for their cores, so such an entry would get one rank a turn. */
    private static void requireCountsForTurns(List<CommandLine> perProgram) {
        for (Option use : PlacementOption.HOSTS.uses(perProgram)) {
            if (use.getValue().matches("(?s).*:(\\*|auto)(,.*)?")) {
                throw new Refusal(
                        "--map-by cycle needs a number of ranks for each host of '" + use.getValue() + "'",
                        "Write NAME:N, or give every host a rank for each core with --map-by cycle=core.");
            }
        }
    }

    private static PlacementRequest.Part part(List<CommandLine> own, Caller caller) {
        List<String> hosts = new ArrayList<>();
        for (Option use : PlacementOption.HOSTS.uses(own)) {
            hosts.add(use.getValue());
        }
        int ranks = PlacementOption.RANKS.count(own);
        String hostfile = PlacementOption.HOSTFILE.value(own);
        String nodes = PlacementOption.NODES.value(own);
        return new PlacementRequest.Part(
                ranks == 0 ? OptionalInt.empty() : OptionalInt.of(ranks),
                hosts.isEmpty() ? null : String.join(",", hosts),
                hostfile == null ? null : caller.fileToRead("hostfile", hostfile),
                nodes == null ? null : NodeRange.parse(nodes));
    }

    /** Only the mapping tells how many ranks each part has, so it must be by the same part. */
    private static Level spanned(String rankBy, MapBy mapBy, int programs) {
        if (programs > 1) {
            throw new Refusal(
                    "--rank-by " + rankBy + " cannot number ranks across the parts of all hosts for several programs",
                    "Map with :SPAN, as in --map-by socket:SPAN, which deals the ranks in that order.");
        }
        Optional<Level> named =
                rankBy.equals("span") ? Optional.of(mapBy.spread) : Level.named(rankBy.replaceFirst("[:,]span$", ""));
        if (mapBy.spread == Level.NODE || named.orElse(Level.NODE) != mapBy.spread) {
            throw new Refusal(
                    "--rank-by " + rankBy + " cannot number ranks across parts that they are not mapped by",
                    "Map by the same part, as in --map-by l3cache --rank-by span.");
        }
        return mapBy.spread;
    }

    private static Numbering numbering(String rankBy) {
        if (rankBy.isEmpty()) {
            return Numbering.AS_MAPPED;
        }
        if (!rankBy.equals("slot") && Level.named(rankBy).isEmpty()) {
            throw new Refusal("--rank-by cannot be '" + rankBy + "'", "Give one of slot, node, " + PARTS + ".");
        }
        return rankBy.equals("node") ? Numbering.BY_NODE : Numbering.BY_SLOT;
    }
}
