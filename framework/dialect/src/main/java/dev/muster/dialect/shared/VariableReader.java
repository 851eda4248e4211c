package dev.muster.dialect.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.dialect.HostOptions;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The part of a translation that gathers other launchers' variables and parameters, and applies their rules. */
final class VariableReader {
    private static final String DEFAULT_HOSTFILE = "ras_hosts_default_hostfile";

    private final Translator translator;
    private final MusterOptions muster;
    private final Dialects dialects;
    private final @Nullable Vocabulary chosen;
    private final Draft draft;

    VariableReader(Translator translator, Dialects dialects, @Nullable Vocabulary chosen, Draft draft) {
        this.translator = translator;
        this.muster = translator.muster();
        this.dialects = dialects;
        this.chosen = chosen;
        this.draft = draft;
    }

    void parameter(String name, String value, String from, Strength strength) {
        Source source = new Source(name + "=" + value, from, strength, false);
        Bytes bytes = Bytes.wrap(FileNames.encode(value));
        if (muster.isParameter(name)) {
            draft.sources.put(source, "");
            draft.entries.add(new Draft.Entry(Draft.OUTSIDE, Translator.MCA, List.of(Bytes.utf8(name), bytes), source));
        } else if (ruleOfParameter(name).isPresent()) {
            assign(draft, Translator.PARAMETER_PREFIX + name, bytes, source, true);
        } else {
            refuseMisspeltParameter(name, source);
        }
    }

    /** Takes those of the caller's variables that have a rule. */
    void takeFrom(Environment environment) {
        for (String name : environment.names()) {
            Bytes value = environment.bytes(name);
            if (value != null && ruleOf(name, false).isPresent()) {
                Source source = new Source(name + "=" + value, "", Strength.VARIABLE, false);
                if (isOfEnclosingJob(name, environment)) {
                    draft.sources.put(source, "no effect: An enclosing launcher has set it for its own job.");
                } else {
                    assign(draft, name, value, source, false);
                }
            } else if (value != null && !value.isEmpty()) {
                refuseMisspelt(name, new Source(name + "=" + value, "", Strength.VARIABLE, false));
            }
        }
    }

    private boolean isOfEnclosingJob(String variable, Environment environment) {
        for (Vocabulary vocabulary : chosen == null ? dialects.watching(variable) : List.of(chosen)) {
            if (vocabulary.dialect().isOfEnclosingJob(variable, environment)) {
                return true;
            }
        }
        return false;
    }

    /** Finds the parameters and variables on the line that are meant for another launcher. */
    void takeFromOptions() {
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
            } else if (entry.name().equals(Translator.MCA) && entry.program() != Draft.OUTSIDE) {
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
            assign(draft, Translator.PARAMETER_PREFIX + name, entry.values().getLast(), source, true);
            // The MPI library may read it too.
            if (rule.get().treatment() == Rule.Treatment.ACCEPTED) {
                Bytes variable = Bytes.utf8(Translator.PARAMETER_PREFIX + name + "=")
                        .concat(entry.values().getLast());
                new DraftView(translator, draft, 0, entry.source()).add("-x", List.of(variable));
            }
        } else if (!own) {
            refuseMisspeltParameter(name, source);
        }
    }

    private void refuseMisspeltParameter(String name, Source source) {
        List<Vocabulary> watching = dialects.watching(Translator.PARAMETER_PREFIX + name);
        if (!watching.isEmpty() && !muster.answersParameter(name)) {
            Misspellings.refuse(Translator.PARAMETER_PREFIX + name, source, watching, muster);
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
        Optional<Rule> rule = ruleOf(Translator.PARAMETER_PREFIX + name, true);
        boolean refusedWithTheRest =
                rule.isPresent() && Vocabulary.refusesWithTheRest(rule.get(), Translator.PARAMETER_PREFIX + name);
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
    void apply() {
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
        translator.apply(draft, new Draft.Applied(rule.get(), name, List.of(given.value()), 0, given.source()));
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

    void dropDaemonSettings() {
        for (Draft.Entry entry : List.copyOf(draft.entries)) {
            Strength strength = entry.source().strength();
            if (!entry.name().equals(Translator.MCA)
                    || (strength != Strength.VARIABLE && strength != Strength.LAUNCHER_FILE)) {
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
        Request request = new DraftView(translator, draft, 0, defaultHostfile.source());
        if (!file.isEmpty() && !isTheDvms && !HostOptions.namesHosts(request)) {
            request.add("--hostfile", List.of(file));
        }
    }
}
