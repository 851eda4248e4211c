package dev.muster.dialect.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that a translation has gathered so far: Muster's options, each with its source, and the programs. */
final class Draft {
    /** The program of a parameter that is set outside the command line. It can override, and is not written. */
    static final int OUTSIDE = -1;

    /** One of Muster's options, under its usual name. */
    record Entry(int program, String name, List<Bytes> values, Source source) {
        List<Bytes> words() {
            List<Bytes> words = new ArrayList<>(List.of(Bytes.utf8(name)));
            words.addAll(values);
            return words;
        }

        Entry in(int other) {
            return new Entry(other, name, values, source);
        }
    }

    /** A use of a dialect's rule. */
    record Applied(Rule rule, String name, List<Bytes> values, int program, Source source) implements Use {}

    /**
     * The value of a variable that may steer the launcher.
     *
     * @param inAnyDialect whether it counts whichever dialect is chosen, as a parameter does that was given to Muster
     */
    record Assignment(Bytes value, Source source, boolean inAnyDialect) {}

    final List<Entry> entries = new ArrayList<>();
    final List<List<Bytes>> commands = new ArrayList<>(List.of(List.of()));
    final List<Applied> uses = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    final Map<String, Assignment> variables = new LinkedHashMap<>();

    /** In the order in which they were read, each with what to say if it has added no option. */
    final Map<Source, String> sources = new LinkedHashMap<>();

    /** Whether the programs come from a file, and the first is only a place for the options that were typed beside it. */
    boolean programsFromFile;

    private final MusterOptions muster;

    Draft(MusterOptions muster) {
        this.muster = muster;
    }

    Draft copy() {
        Draft copy = new Draft(muster);
        copy.entries.addAll(entries);
        copy.commands.clear();
        copy.commands.addAll(commands);
        copy.uses.addAll(uses);
        copy.variables.putAll(variables);
        copy.sources.putAll(sources);
        copy.programsFromFile = programsFromFile;
        return copy;
    }

    /** Whether both ask for the same job. */
    boolean meansTheSame(Draft other) {
        return meaning().equals(other.meaning());
    }

    private List<Object> meaning() {
        Draft settled = copy();
        settled.shareTypedOptions();
        List<Object> parts = new ArrayList<>(List.of(settled.commands, variables));
        for (Entry entry : settled.entries) {
            parts.add(List.of(entry.program, entry.words()));
        }
        return parts;
    }

    /** Returns the assignment that does not count, if there are now two. */
    Optional<Assignment> assign(String variable, Assignment given) {
        Assignment earlier = variables.get(variable);
        if (earlier != null && earlier.source.strength().compareTo(given.source.strength()) > 0) {
            return Optional.of(given);
        }
        variables.put(variable, given);
        return Optional.ofNullable(earlier);
    }

    /** Returns the option of a stronger source that takes this one's place. */
    Optional<Entry> overriding(Entry entry) {
        if (entry.source.strength() == Strength.OPTION) {
            return Optional.empty();
        }
        for (Entry other : entries) {
            if (other.source.strength().compareTo(entry.source.strength()) > 0 && areRivals(entry, other)) {
                return Optional.of(other);
            }
        }
        return Optional.empty();
    }

    private boolean areRivals(Entry one, Entry other) {
        return (one.program == other.program || !muster.belongsToProgram(one.name))
                && muster.kind(one.name, one.values).equals(muster.kind(other.name, other.values));
    }

    List<Entry> inForce() {
        List<Entry> inForce = new ArrayList<>();
        for (Entry entry : entries) {
            if (overriding(entry).isEmpty()) {
                inForce.add(entry);
            }
        }
        return inForce;
    }

    /** Returns the options to write, or refuses if two variables contradict each other. */
    List<Entry> settle() {
        List<Entry> settled = new ArrayList<>();
        for (Entry entry : inForce()) {
            if (entry.program != OUTSIDE && !repeatsOrContradicts(entry, settled)) {
                settled.add(entry);
            }
        }
        return settled;
    }

    private boolean repeatsOrContradicts(Entry entry, List<Entry> earlier) {
        // The command judges its own line.
        if (entry.source.strength() == Strength.OPTION) {
            return false;
        }
        for (Entry other : earlier) {
            if (!other.source.equals(entry.source) && areRivals(entry, other)) {
                if (!other.words().equals(entry.words())) {
                    throw new Refusal(
                            other.source.describe() + " contradicts " + entry.source.describe(),
                            "Keep one of the two, or settle it with " + entry.name + " on the command line.");
                }
                return true;
            }
        }
        return false;
    }

    /** Hands the options that were typed beside a file of programs to those programs. */
    void shareTypedOptions() {
        if (!programsFromFile) {
            return;
        }
        List<Entry> shared = new ArrayList<>();
        List<Entry> own = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.program == 0) {
                share(entry, shared);
            } else {
                own.add(entry.program == OUTSIDE ? entry : entry.in(entry.program - 1));
            }
        }
        entries.clear();
        entries.addAll(shared);
        entries.addAll(own);
        uses.replaceAll(use -> new Applied(use.rule, use.name, use.values, Math.max(0, use.program - 1), use.source));
        commands.removeFirst();
        programsFromFile = false;
    }

    private void share(Entry typed, List<Entry> shared) {
        if (!muster.belongsToProgram(typed.name)) {
            shared.add(typed);
            return;
        }
        boolean addsUp = !muster.passedVariable(typed.name, typed.values).isEmpty();
        for (int program = 1; program < commands.size(); program++) {
            if (addsUp || !has(program, typed.name)) {
                shared.add(typed.in(program - 1));
                // Slots of --host add up, and later programs that name no hosts share these.
                if (typed.name.equals("--host")) {
                    return;
                }
            }
        }
    }

    private boolean has(int program, String name) {
        for (Entry entry : entries) {
            if (entry.program == program && entry.name.equals(name)) {
                return true;
            }
        }
        return false;
    }
}
