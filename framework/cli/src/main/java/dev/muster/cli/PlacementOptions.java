package dev.muster.cli;

import dev.muster.core.Parameter;
import dev.muster.runtime.placement.Binding;
import dev.muster.runtime.placement.PlacementRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The options that say how many ranks run, and where. */
final class PlacementOptions {
    /** An option under all of its names, of which the first carries the help. */
    private enum Name {
        RANKS("N", "Ranks of this program (also -np). Default: one per slot.", "n", "np"),
        HOSTS("LIST", "Hosts of this program, as a,b:4,node[01-16]:8 (also -H, -hosts).", "host", "H", "hosts"),
        HOSTFILE("FILE", "File of hosts and slots (also --machinefile, -f).", "hostfile", "machinefile", "f"),
        MAP_BY("POLICY", "slot (the default) or node; :OVERSUBSCRIBE and :NOLOCAL may follow.", "map-by"),
        OVERSUBSCRIBE(null, "Let hosts run more ranks than they have slots, up to max_slots.", "oversubscribe"),
        NO_LOCAL(null, "Run no rank on this machine.", "nolocal");

        private final @Nullable String argument;
        private final String help;

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<String> spellings;

        Name(@Nullable String argument, String help, String... spellings) {
            this.argument = argument;
            this.help = help;
            this.spellings = List.of(spellings);
        }

        /** Returns each use of the option, in the order typed. */
        List<Option> in(List<CommandLine> lines) {
            return Syntax.uses(lines, spellings.toArray(new String[0]));
        }
    }

    private PlacementOptions() {}

    static List<Option> all() {
        List<Option> options = new ArrayList<>();
        for (Name name : Name.values()) {
            for (String spelling : name.spellings) {
                String help = spelling.equals(name.spellings.getFirst()) ? name.help : null;
                options.add(Syntax.option(spelling, Objects.requireNonNullElse(name.argument, ""), help));
            }
        }
        return options;
    }

    /** Takes one command line per program; options of the whole job may stand in any of them. */
    static PlacementRequest request(List<CommandLine> perProgram) {
        List<PlacementRequest.Part> programs = new ArrayList<>();
        for (CommandLine line : perProgram) {
            List<CommandLine> own = List.of(line);
            List<String> hosts = new ArrayList<>();
            for (Option use : Name.HOSTS.in(own)) {
                hosts.add(use.getValue());
            }
            String ranks = single(Name.RANKS, own);
            programs.add(new PlacementRequest.Part(
                    ranks == null ? OptionalInt.empty() : OptionalInt.of(ranks(ranks)),
                    hosts.isEmpty() ? null : String.join(",", hosts),
                    single(Name.HOSTFILE, own)));
        }
        boolean oversubscribe = !Name.OVERSUBSCRIBE.in(perProgram).isEmpty();
        boolean noLocal = !Name.NO_LOCAL.in(perProgram).isEmpty();
        List<String> mapBy = new ArrayList<>();
        String policy = Objects.requireNonNullElse(single(Name.MAP_BY, perProgram), "");
        for (String word :
                policy.strip().toLowerCase(Locale.ROOT).replace(',', ':').split(":", -1)) {
            switch (word) {
                case "" -> {}
                case "oversubscribe" -> oversubscribe = true;
                case "nolocal" -> noLocal = true;
                default -> mapBy.add(word);
            }
        }
        return new PlacementRequest(programs, mapBy, oversubscribe, noLocal, Binding.DEFAULT);
    }

    private static @Nullable String single(Name name, List<CommandLine> lines) {
        return Syntax.single(lines, name.spellings.toArray(new String[0])).orElse(null);
    }

    private static int ranks(String text) {
        return Parameter.integer("-n", 1, 1, PlacementRequest.MAX_RANKS, "").parse(text, "the command line");
    }
}
