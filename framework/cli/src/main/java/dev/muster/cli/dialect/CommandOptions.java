package dev.muster.cli.dialect;

import dev.muster.cli.options.OptionKinds;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.shared.Dialects;
import dev.muster.dialect.shared.MusterOptions;
import dev.muster.dialect.shared.Vocabulary;
import dev.muster.mca.Resolver;
import dev.muster.mca.Spelling;
import dev.muster.server.job.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One command's own options, as a translation needs to know them. */
record CommandOptions(
        Syntax syntax,
        Caller caller,
        Resolver resolver,
        Dialects dialects,
        @Nullable Vocabulary chosen) implements MusterOptions {
    private static final String COMMON_IN_SRUN = "mpi|ntasks(-per-[a-z]+)?|[cg]pus-per-task|gres|mem|exact";

    @Override
    public Optional<Typed> read(List<Bytes> words) {
        return syntax.next(words)
                .map(typed -> new Typed(Syntax.dashed(typed.option()), typed.values(), typed.length()));
    }

    @Override
    public String usualName(String name) {
        return OptionKinds.usualName(name);
    }

    @Override
    public String kind(String name, List<Bytes> values) {
        return OptionKinds.kind(name, values);
    }

    @Override
    public boolean belongsToProgram(String name) {
        return OptionKinds.belongsToProgram(name);
    }

    @Override
    public void check(String name, List<Bytes> values) {
        PlacementOptions.check(name, values);
    }

    @Override
    public List<Bytes> passedVariable(String name, List<Bytes> values) {
        return OptionKinds.passedVariable(name, values);
    }

    @Override
    public boolean isParameter(String name) {
        return resolver.isOwn(name);
    }

    @Override
    public boolean takesParameter(String name, String value) {
        return resolver.takes(name, value);
    }

    @Override
    public boolean answersParameter(String name) {
        return resolver.answers(name);
    }

    @Override
    public String fileToRead(String kind, String name) {
        return caller.fileToRead(kind, name);
    }

    @Override
    public Optional<String> nearest(String word, List<String> choices) {
        return Spelling.nearest(word, choices);
    }

    @Override
    public Refusal unknown(String argument) {
        String name = Syntax.nameOf(argument);
        List<String> names = new ArrayList<>();
        dialects.all().forEach(dialect -> names.addAll(dialect.optionNames()));
        if (names.contains(name)) {
            return syntax.unknown(argument, "It belongs to " + ownersOf(name) + ". ");
        }
        if (name.matches(COMMON_IN_SRUN)) {
            return new Refusal(
                    "there is no option '" + argument + "'",
                    "It is srun's. The manual's guides/slurm.md says what to write in its place.");
        }
        if (chosen != null && name.length() > 2) {
            List<String> choices = new ArrayList<>(chosen.optionNames());
            syntax.nearest(name).map(Syntax::nameOf).ifPresent(choices::add);
            Optional<Vocabulary.Match> meant = nearest(name, choices).flatMap(chosen::option);
            if (meant.isPresent()) {
                return new Refusal(
                        "there is no option '" + argument + "'",
                        "Did you mean " + meant.get().spelling() + "? 'muster info dialect " + chosen.name()
                                + "' lists the options.");
            }
        }
        Optional<String> near = syntax.nearest(name).isPresent() || name.length() <= 2
                ? Optional.empty()
                : Spelling.nearest(name, names);
        return syntax.unknown(
                argument,
                near.map(found -> "Did you mean " + spellingOf(found) + ", of " + ownersOf(found) + "? ")
                        .orElse(""));
    }

    private List<Vocabulary.Match> matches(String name) {
        return dialects.all().stream()
                .flatMap(dialect -> dialect.option(name).stream())
                .toList();
    }

    private String spellingOf(String name) {
        return matches(name).getFirst().spelling();
    }

    private String ownersOf(String name) {
        List<String> owners =
                matches(name).stream().map(match -> match.vocabulary().name()).toList();
        return "--mca dialect " + String.join(" and ", owners);
    }
}
