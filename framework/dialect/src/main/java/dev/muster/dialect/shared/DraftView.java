package dev.muster.dialect.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.TextFile;
import dev.muster.core.text.FileNames;
import dev.muster.dialect.Request;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A draft as one source sees it, from one program. */
record DraftView(Translator translator, Draft draft, int program, Source source) implements Request {
    @Override
    public void add(String option, String... values) {
        List<Bytes> bytes = new ArrayList<>();
        for (String value : values) {
            bytes.add(Bytes.wrap(FileNames.encode(value)));
        }
        add(option, bytes);
    }

    @Override
    public void add(String option, List<Bytes> values) {
        MusterOptions muster = translator.muster();
        try {
            muster.check(option, values);
        } catch (Refusal refusal) {
            throw source.blame(refusal);
        }
        draft.sources.putIfAbsent(source, "");
        draft.entries.add(new Draft.Entry(program, muster.usualName(option), List.copyOf(values), source));
    }

    @Override
    public void remove(String option) {
        draft.entries.removeIf(entry -> isUseOf(option, entry));
    }

    @Override
    public void withdraw(Use use) {
        Source from = ((Draft.Applied) use).source();
        draft.entries.removeIf(
                entry -> entry.program() == use.program() && entry.source().equals(from));
        draft.uses.remove(use);
        draft.sources.put(from, "no effect: The option is given again.");
    }

    @Override
    public List<String> values(String option) {
        List<String> values = new ArrayList<>();
        for (Draft.Entry entry : draft.entries) {
            if (isUseOf(option, entry) && draft.overriding(entry).isEmpty()) {
                values.add(
                        entry.values().isEmpty()
                                ? ""
                                : FileNames.decode(entry.values().getFirst().toArray()));
            }
        }
        return values;
    }

    private boolean isUseOf(String option, Draft.Entry entry) {
        return entry.program() != Draft.OUTSIDE
                && entry.name().equals(translator.muster().usualName(option))
                && (entry.program() == program || !translator.muster().belongsToProgram(entry.name()));
    }

    @Override
    public Optional<String> parameter(String name) {
        MusterOptions muster = translator.muster();
        String kind = muster.kind(Translator.MCA, List.of(Bytes.utf8(name), Bytes.EMPTY));
        String value = null;
        for (Draft.Entry entry : draft.inForce()) {
            if (muster.kind(entry.name(), entry.values()).equals(kind)) {
                value = FileNames.decode(entry.values().getLast().toArray());
            }
        }
        return Optional.ofNullable(value);
    }

    @Override
    public List<Use> uses(String name) {
        List<Use> uses = new ArrayList<>();
        for (Draft.Applied use : draft.uses) {
            if (use.rule().names().contains(name) || use.name().equals(name)) {
                uses.add(use);
            }
        }
        return uses;
    }

    @Override
    public void assign(String variable, Bytes value) {
        Strength strength = source.strength() == Strength.OPTION ? Strength.PARAMETER : source.strength();
        draft.sources.remove(source, "");
        String text = source.text().isEmpty() ? variable + "=" + value : source.text();
        translator.variables().assign(draft, variable, value, new Source(text, source.place(), strength, false), false);
    }

    @Override
    public Optional<Bytes> variable(String name) {
        Draft.Assignment given = draft.variables.get(name);
        return given == null || given.value().isEmpty() ? Optional.empty() : Optional.of(given.value());
    }

    @Override
    public Optional<Bytes> passed(String name) {
        Bytes forAll = translator.environment().bytes(name);
        Bytes own = null;
        for (Draft.Entry entry : draft.inForce()) {
            List<Bytes> passed = translator.muster().passedVariable(entry.name(), entry.values());
            if (passed.size() == 2 && passed.getFirst().toString().equals(name)) {
                if (!translator.muster().belongsToProgram(entry.name())) {
                    forAll = passed.getLast();
                } else if (entry.program() == program) {
                    own = passed.getLast();
                }
            }
        }
        return Optional.ofNullable(own == null ? forAll : own);
    }

    @Override
    public void explainNoEffect(String reason) {
        draft.sources.put(source, "no effect: " + reason);
    }

    @Override
    public void warn(String problem) {
        draft.warnings.add(problem);
    }

    @Override
    public Environment environment() {
        return translator.environment();
    }

    @Override
    public int programCount() {
        return draft.commands.size();
    }

    @Override
    public Request program(int index) {
        return new DraftView(translator, draft, index, source);
    }

    @Override
    public List<Bytes> command() {
        return draft.commands.get(program);
    }

    @Override
    public void setCommand(List<Bytes> command) {
        draft.commands.set(program, List.copyOf(command));
    }

    @Override
    public Request onBehalfOf(Use use) {
        return new DraftView(translator, draft, program, ((Draft.Applied) use).source());
    }

    @Override
    public Request onBehalfOf(TextFile.Line line) {
        Strength strength = source.strength() == Strength.DEFAULT ? Strength.LAUNCHER_FILE : source.strength();
        return new DraftView(translator, draft, program, new Source("", line.place(), strength, false));
    }

    @Override
    public String fileToRead(String kind, String name) {
        return translator.muster().fileToRead(kind, name);
    }

    @Override
    public boolean namesProgram(List<Bytes> words) {
        try {
            return translator.namesProgram(words);
        } catch (Refusal refusal) {
            throw source.blame(refusal);
        }
    }

    @Override
    public void read(List<Bytes> words) {
        translator.readNested(this, words, false);
    }

    @Override
    public void readProgram(List<Bytes> words) {
        translator.readNested(this, words, true);
    }
}
