package dev.muster.dialect.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.ShellWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates one command line: first its options, then the dialect's files, the variables, and the dialect's defaults. */
public final class Translator {
    /** A parameter that is not Muster's reaches the ranks with this before its name, and the dialects know it so. */
    public static final String PARAMETER_PREFIX = "OMPI_MCA_";

    static final String MCA = "--mca";
    private static final int MAX_NESTING = 8;
    private static final Source COMMAND_LINE = new Source("", "", Strength.OPTION, true);

    private final MusterOptions muster;
    private final Dialects dialects;
    private final @Nullable Vocabulary chosen;
    private final Environment environment;
    private final OptionReader reader;
    private final Draft draft;
    private final VariableReader variables;
    private int nesting;

    public Translator(MusterOptions muster, Dialects dialects, @Nullable Vocabulary chosen, Environment environment) {
        this.muster = muster;
        this.dialects = dialects;
        this.chosen = chosen;
        this.environment = environment;
        reader = new OptionReader(muster, dialects, chosen);
        draft = new Draft(muster);
        variables = new VariableReader(this, dialects, chosen, draft);
    }

    MusterOptions muster() {
        return muster;
    }

    VariableReader variables() {
        return variables;
    }

    Environment environment() {
        return environment.copy();
    }

    /** Returns the words of each option on the line, and does nothing with them. */
    public List<List<Bytes>> optionsIn(List<Bytes> arguments) {
        List<List<Bytes>> options = new ArrayList<>();
        for (OptionReader.Segment segment : reader.programs(arguments, true)) {
            for (OptionReader.Token token : segment.options()) {
                options.add(token.words());
            }
        }
        return options;
    }

    /** Returns Muster's options for those of the first program among the words, as far as they tell by themselves. */
    public List<List<Bytes>> meaningOf(List<Bytes> words) {
        Translator alone = new Translator(muster, dialects, chosen, environment);
        alone.readLine(words);
        return alone.finish().options().getFirst();
    }

    /** Reads a line of programs and their options. */
    public void readLine(List<Bytes> arguments) {
        read(reader.programs(arguments, true));
    }

    /** Reads a line whose options may stand anywhere. Its other words become the command. */
    public void readScattered(List<Bytes> arguments) {
        read(List.of(reader.scattered(arguments)));
        variables.apply();
    }

    private void read(List<OptionReader.Segment> segments) {
        // A question is answered whatever else the line says.
        for (OptionReader.Segment segment : segments) {
            for (OptionReader.Token token : segment.options()) {
                if (token.own() != null
                        && Set.of("--help", "-h", "--version")
                                .contains(token.own().name())) {
                    apply(draft, token, 0, COMMAND_LINE);
                    return;
                }
            }
        }
        apply(draft, segments, 0, COMMAND_LINE);
    }

    /** Returns the request so far, as the command line sees it. */
    public Request typed() {
        return new DraftView(this, draft, 0, COMMAND_LINE);
    }

    boolean namesProgram(List<Bytes> words) {
        return !reader.programs(words, false).getFirst().command().isEmpty();
    }

    void readNested(DraftView view, List<Bytes> words, boolean oneProgram) {
        Draft into = view.draft();
        try {
            if (++nesting > MAX_NESTING) {
                throw new Refusal("files of options name each other", "Copy their lines into one.");
            }
            List<OptionReader.Segment> segments = reader.programs(words, !oneProgram);
            boolean hasProgram = !segments.getFirst().command().isEmpty();
            if (oneProgram && !hasProgram) {
                throw new Refusal(
                        "no program follows the options", "Write lines such as '-n 2 ./prog \"an argument\"'.");
            }
            if (hasProgram
                    && !into.commands.get(oneProgram ? 0 : view.program()).isEmpty()) {
                throw new Refusal(
                        "a file of programs is given beside a program", "Name every program in the file, or none.");
            }
            if (oneProgram) {
                into.programsFromFile = true;
                into.commands.add(List.of());
            }
            apply(into, segments, oneProgram ? into.commands.size() - 1 : view.program(), view.source());
        } catch (Refusal refusal) {
            throw view.source().blame(refusal);
        } finally {
            nesting--;
        }
    }

    private void apply(Draft into, List<OptionReader.Segment> segments, int first, Source context) {
        List<Integer> programs = new ArrayList<>(List.of(first));
        if (!segments.getFirst().command().isEmpty()) {
            into.commands.set(first, segments.getFirst().command());
        }
        for (OptionReader.Segment later : segments.subList(1, segments.size())) {
            programs.add(into.commands.size());
            into.commands.add(later.command());
        }
        for (int i = 0; i < segments.size(); i++) {
            for (OptionReader.Token token : segments.get(i).options()) {
                apply(into, token, programs.get(i), context);
            }
        }
    }

    private void apply(Draft into, OptionReader.Token token, int program, Source context) {
        MusterOptions.Typed own = token.own();
        Source source = new Source(ShellWords.join(token.words()), context.place(), context.strength(), own != null);
        if (own != null) {
            new DraftView(this, into, program, source).add(own.name(), own.values());
            return;
        }
        List<OptionReader.Reading> readings = token.readings();
        apply(
                into,
                readings.size() == 1 ? readings.getFirst() : oneMeaning(into, token, program, source),
                program,
                source);
    }

    /**
     * Tries each dialect's reading on a copy, and returns one if they agree. A dialect that cannot read the values does not count,
     * since the line was not written for it. If none can, the first says why.
     */
    private OptionReader.Reading oneMeaning(Draft into, OptionReader.Token token, int program, Source source) {
        OptionReader.Reading found = token.readings().getFirst();
        Draft meaning = null;
        boolean refused = false;
        boolean differ = false;
        for (OptionReader.Reading reading : token.readings()) {
            Draft copy = into.copy();
            try {
                apply(copy, reading, program, source);
            } catch (Refusal refusal) {
                refused |= reading.match().rule().treatment() == Rule.Treatment.REFUSED;
                continue;
            }
            if (meaning == null) {
                meaning = copy;
                found = reading;
            }
            differ |= !copy.meansTheSame(meaning);
        }
        if (differ || (refused && meaning != null)) {
            throw OptionReader.needsDialect(token.words().getFirst(), token.readings());
        }
        return found;
    }

    private void apply(Draft into, OptionReader.Reading reading, int program, Source source) {
        Vocabulary.Match match = reading.match();
        apply(into, new Draft.Applied(match.rule(), match.spelling(), reading.values(), program, source));
    }

    void apply(Draft into, Draft.Applied use) {
        Rule rule = use.rule();
        into.sources.put(use.source(), rule.treatment() == Rule.Treatment.ACCEPTED ? "no effect: " + rule.text() : "");
        into.uses.add(use);
        try {
            if (!rule.apply(use, new DraftView(this, into, use.program(), use.source()))) {
                into.uses.remove(use);
                into.sources.put(use.source(), "no effect: It is off.");
            }
        } catch (Refusal refusal) {
            throw use.source().blame(refusal);
        }
        into.sources.replace(use.source(), "", rule.text());
    }

    /**
     * Takes a parameter that is set outside the command line.
     *
     * @param from its variable, or its file and line
     */
    public void parameter(String name, String value, String from, Strength strength) {
        variables.parameter(name, value, from, strength);
    }

    /** Reads the files and variables, and with {@code defaults} has the dialect add its own. */
    public void readEnvironment(boolean defaults) {
        draft.shareTypedOptions();
        Source ofDialect =
                new Source(chosen == null ? "" : "the defaults of " + chosen.name(), "", Strength.DEFAULT, false);
        variables.takeFrom(environment);
        variables.takeFromOptions();
        if (chosen != null) {
            chosen.dialect().readFiles(new DraftView(this, draft, 0, ofDialect));
        }
        variables.apply();
        if (chosen != null && defaults) {
            chosen.dialect().complete(new DraftView(this, draft, 0, ofDialect));
        }
    }

    /**
     * For a job in a DVM, drops what another launcher's variables and standing files say of starting and connecting daemons. A
     * variable's default hostfile picks among the DVM's hosts.
     */
    public void dropDaemonSettings() {
        variables.dropDaemonSettings();
    }

    /** Returns what the rules have to tell the user. */
    public List<String> warnings() {
        return draft.warnings.stream().distinct().toList();
    }

    /** Returns the job, or refuses. */
    public Translation finish() {
        draft.shareTypedOptions();
        return Translation.of(draft);
    }
}
