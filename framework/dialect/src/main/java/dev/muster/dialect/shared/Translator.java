package dev.muster.dialect.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.dialect.HostOptions;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.ShellWords;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates one command line: first its options, then the dialect's files, the variables, and the dialect's defaults. */
public final class Translator {
    /** A parameter that is not Muster's reaches the ranks with this before its name, and the dialects know it so. */
    public static final String PARAMETER_PREFIX = "OMPI_MCA_";

    static final String MCA = "--mca";
    private static final String DEFAULT_HOSTFILE = "ras_hosts_default_hostfile";
    private static final int MAX_NESTING = 8;
    private static final Source COMMAND_LINE = new Source("", "", Strength.OPTION, true);

    private final MusterOptions muster;
    private final Dialects dialects;
    private final @Nullable Vocabulary chosen;
    private final Environment environment;
    private final OptionReader reader;
    private final Draft draft;
    private int nesting;

    public Translator(MusterOptions muster, Dialects dialects, @Nullable Vocabulary chosen, Environment environment) {
        this.muster = muster;
        this.dialects = dialects;
        this.chosen = chosen;
        this.environment = environment;
        reader = new OptionReader(muster, dialects, chosen);
        draft = new Draft(muster);
    }

    MusterOptions muster() {
        return muster;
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
        applyVariables();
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

    private void apply(Draft into, Draft.Applied use) {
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
        Source source = new Source(name + "=" + value, from, strength, false);
        Bytes bytes = Bytes.wrap(FileNames.encode(value));
        if (muster.isParameter(name)) {
            draft.sources.put(source, "");
            draft.entries.add(new Draft.Entry(Draft.OUTSIDE, MCA, List.of(Bytes.utf8(name), bytes), source));
        } else if (ruleOfParameter(name).isPresent()) {
            assign(draft, PARAMETER_PREFIX + name, bytes, source, true);
        } else {
            refuseMisspeltParameter(name, source);
        }
    }

    /** Reads the files and variables, and with {@code defaults} has the dialect add its own. */
    public void readEnvironment(boolean defaults) {
        draft.shareTypedOptions();
        Source ofDialect =
                new Source(chosen == null ? "" : "the defaults of " + chosen.name(), "", Strength.DEFAULT, false);
        for (String name : environment.names()) {
            Bytes value = environment.bytes(name);
            if (value != null && ruleOf(name, false).isPresent()) {
                Source source = new Source(name + "=" + value, "", Strength.VARIABLE, false);
                if (isOfEnclosingJob(name)) {
                    draft.sources.put(source, "no effect: An enclosing launcher has set it for its own job.");
                } else {
                    assign(draft, name, value, source, false);
                }
            } else if (value != null && !value.isEmpty()) {
                refuseMisspelt(name, new Source(name + "=" + value, "", Strength.VARIABLE, false));
            }
        }
        takeVariablesFromOptions();
        if (chosen != null) {
            chosen.dialect().readFiles(new DraftView(this, draft, 0, ofDialect));
        }
        applyVariables();
        if (chosen != null && defaults) {
            chosen.dialect().complete(new DraftView(this, draft, 0, ofDialect));
        }
    }

    /**
     * For a job in a DVM, drops what another launcher's variables and standing files say of starting and connecting daemons. A
     * variable's default hostfile picks among the DVM's hosts.
     */
    public void dropDaemonSettings() {
        for (Draft.Entry entry : List.copyOf(draft.entries)) {
            Strength strength = entry.source().strength();
            if (!entry.name().equals(MCA) || (strength != Strength.VARIABLE && strength != Strength.LAUNCHER_FILE)) {
                continue;
            }
            String name = entry.values().getFirst().toString();
            boolean isHostfile = name.equals(DEFAULT_HOSTFILE);
            if (isHostfile && strength == Strength.VARIABLE) {
                pickHostsBy(entry);
            }
            if (isHostfile
                    || name.matches("(plm|oob|routed)(_.*)?")
                    || (strength == Strength.LAUNCHER_FILE && name.matches("ras(_.*)?"))) {
                draft.entries.remove(entry);
                draft.sources.put(entry.source(), "no effect: The DVM's daemons are running already.");
            }
        }
    }

    private void pickHostsBy(Draft.Entry defaultHostfile) {
        Bytes file = defaultHostfile.values().getLast();
        // If the DVM was started with that file, the job also gets the hosts that were added since.
        boolean isTheDvms = draft.entries.stream()
                .anyMatch(entry ->
                        entry.program() == Draft.OUTSIDE && entry.values().equals(defaultHostfile.values()));
        Request request = new DraftView(this, draft, 0, defaultHostfile.source());
        if (!file.isEmpty() && !isTheDvms && !HostOptions.namesHosts(request)) {
            request.add("--hostfile", List.of(file));
        }
    }

    private boolean isOfEnclosingJob(String variable) {
        for (Vocabulary vocabulary : chosen == null ? dialects.watching(variable) : List.of(chosen)) {
            if (vocabulary.dialect().isOfEnclosingJob(variable, environment)) {
                return true;
            }
        }
        return false;
    }

    /** Finds the parameters and variables on the line that are meant for another launcher. */
    private void takeVariablesFromOptions() {
        for (Draft.Entry entry : List.copyOf(draft.entries)) {
            Source from = entry.source();
            Strength strength = from.strength() == Strength.OPTION ? Strength.PARAMETER : from.strength();
            Source source = new Source(from.text(), from.place(), strength, false);
            List<Bytes> passed = muster.passedVariable(entry.name(), entry.values());
            if (passed.size() == 2) {
                String name = passed.getFirst().toString();
                if (ruleOf(name, false).filter(Rule::countsIfPassed).isPresent()) {
                    assign(draft, name, passed.getLast(), source, false);
                }
            } else if (entry.name().equals(MCA) && entry.program() != Draft.OUTSIDE) {
                takeParameter(entry, source);
            }
        }
    }

    private void takeParameter(Draft.Entry entry, Source source) {
        String name = entry.values().getFirst().toString();
        boolean own = muster.takesParameter(name, entry.values().getLast().toString());
        Optional<Rule> rule = own ? Optional.empty() : ruleOfParameter(name);
        if (rule.isPresent()) {
            draft.entries.remove(entry);
            assign(draft, PARAMETER_PREFIX + name, entry.values().getLast(), source, true);
            // The MPI library may read it too.
            if (rule.get().treatment() == Rule.Treatment.ACCEPTED) {
                Bytes variable = Bytes.utf8(PARAMETER_PREFIX + name + "=")
                        .concat(entry.values().getLast());
                new DraftView(this, draft, 0, entry.source()).add("-x", List.of(variable));
            }
        } else if (!own) {
            refuseMisspeltParameter(name, source);
        }
    }

    private void refuseMisspeltParameter(String name, Source source) {
        List<Vocabulary> watching = dialects.watching(PARAMETER_PREFIX + name);
        if (!watching.isEmpty() && !muster.answersParameter(name)) {
            Misspellings.refuse(PARAMETER_PREFIX + name, source, watching, muster);
        }
    }

    /** With no dialect chosen, nothing says that the variable was meant for a launcher. */
    private void refuseMisspelt(String variable, Source source) {
        if (chosen != null) {
            Misspellings.refuse(variable, source, List.of(chosen), muster);
        }
    }

    /** A dialect that only refuses all such names leaves the parameter to Muster, whose message says more. */
    private Optional<Rule> ruleOfParameter(String name) {
        Optional<Rule> rule = ruleOf(PARAMETER_PREFIX + name, true);
        boolean refusedWithTheRest =
                rule.isPresent() && Vocabulary.refusesWithTheRest(rule.get(), PARAMETER_PREFIX + name);
        return refusedWithTheRest && muster.answersParameter(name) ? Optional.empty() : rule;
    }

    void assign(Draft into, String variable, Bytes value, Source source, boolean inAnyDialect) {
        into.assign(variable, new Draft.Assignment(value, source, inAnyDialect)).ifPresent(loser -> {
            if (ruleOf(variable, inAnyDialect).isPresent()) {
                into.sources.put(
                        loser.source(), "no effect: " + variable + " is also set by a source that counts more.");
            }
        });
    }

    /** A variable's rule may assign further ones, as when it names a file of them. Each is applied once. */
    private void applyVariables() {
        Set<String> done = new HashSet<>();
        while (done.size() < draft.variables.size()) {
            for (String name : List.copyOf(draft.variables.keySet())) {
                if (done.add(name)) {
                    applyVariable(name, Objects.requireNonNull(draft.variables.get(name)));
                }
            }
        }
    }

    private void applyVariable(String name, Draft.Assignment given) {
        Optional<Rule> rule = ruleOf(name, given.inAnyDialect());
        if (given.value().isEmpty()) {
            return;
        }
        if (rule.isEmpty()) {
            refuseMisspelt(name, given.source());
            return;
        }
        boolean outsideDialect = rule.get().isOnlyInDialect()
                && (chosen == null || chosen.variable(name).isEmpty());
        boolean refuses = rule.get().treatment() == Rule.Treatment.REFUSED;
        if (outsideDialect && refuses && given.source().strength() == Strength.VARIABLE) {
            draft.sources.put(given.source(), "no effect: No launcher is known to read it.");
            return;
        }
        if (outsideDialect && !refuses) {
            throw new Refusal(
                    given.source().describe() + " has a meaning only in its launcher's dialect",
                    "Unset it, or add --mca dialect "
                            + dialects.watching(name).getFirst().name() + ".");
        }
        if (Vocabulary.refusesWithTheRest(rule.get(), name)) {
            Misspellings.refuse(
                    name,
                    given.source(),
                    chosen != null && chosen.variable(name).isPresent() ? List.of(chosen) : dialects.watching(name),
                    muster);
        }
        apply(draft, new Draft.Applied(rule.get(), name, List.of(given.value()), 0, given.source()));
    }

    private Optional<Rule> ruleOf(String variable, boolean inAnyDialect) {
        Optional<Rule> rule = chosen == null ? Optional.empty() : chosen.variable(variable);
        if (rule.isEmpty() && (chosen == null || inAnyDialect)) {
            for (Vocabulary watching : dialects.watching(variable)) {
                rule = rule.or(() -> watching.variable(variable));
            }
        }
        return rule;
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
