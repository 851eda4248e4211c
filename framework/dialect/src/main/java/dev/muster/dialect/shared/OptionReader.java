package dev.muster.dialect.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Divides a command line into options and programs. It does not ask what they mean. */
final class OptionReader {
    private static final Bytes SEPARATOR = Bytes.utf8(":");

    /** An option as one dialect reads it. */
    record Reading(Vocabulary.Match match, List<Bytes> values, int length) {}

    /**
     * An option.
     *
     * @param own null unless it is Muster's
     * @param readings one for each dialect that has it
     */
    record Token(List<Bytes> words, MusterOptions.@Nullable Typed own, List<Reading> readings) {}

    /** A program with its options. */
    record Segment(List<Token> options, List<Bytes> command) {}

    private final MusterOptions muster;
    private final Dialects dialects;
    private final @Nullable Vocabulary chosen;

    OptionReader(MusterOptions muster, Dialects dialects, @Nullable Vocabulary chosen) {
        this.muster = muster;
        this.dialects = dialects;
        this.chosen = chosen;
    }

    /** With {@code separated}, a lone ":" starts another program. */
    List<Segment> programs(List<Bytes> words, boolean separated) {
        List<Segment> segments = new ArrayList<>();
        List<Bytes> rest = words;
        while (true) {
            List<Token> options = new ArrayList<>();
            rest = readOptions(rest, options);
            boolean dashes = !rest.isEmpty() && rest.getFirst().toString().equals("--");
            int end =
                    dashes || !separated || (chosen != null && !chosen.dialect().isMpiexec())
                            ? -1
                            : rest.indexOf(SEPARATOR);
            segments.add(new Segment(options, rest.subList(dashes ? 1 : 0, end < 0 ? rest.size() : end)));
            if (end < 0) {
                return segments;
            }
            rest = rest.subList(end + 1, rest.size());
        }
    }

    /** Reads options wherever they stand, and takes the other words for the command. */
    Segment scattered(List<Bytes> words) {
        Segment all = new Segment(new ArrayList<>(), new ArrayList<>());
        List<Bytes> rest = readOptions(words, all.options);
        while (!rest.isEmpty()) {
            int skipped = rest.getFirst().toString().equals("--") ? 1 : 0;
            int taken = Math.min(skipped + 1, rest.size());
            all.command.addAll(rest.subList(skipped, taken));
            rest = readOptions(rest.subList(taken, rest.size()), all.options);
        }
        return all;
    }

    private List<Bytes> readOptions(List<Bytes> words, List<Token> options) {
        List<Bytes> rest = words;
        while (!rest.isEmpty() && isOption(rest.getFirst())) {
            options.add(option(rest));
            rest = rest.subList(options.getLast().words.size(), rest.size());
        }
        return rest;
    }

    private static boolean isOption(Bytes word) {
        return word.length() > 1 && word.at(0) == '-' && !word.toString().equals("--");
    }

    private Token option(List<Bytes> words) {
        Optional<Reading> exact = chosen == null ? Optional.empty() : reading(chosen, words);
        Optional<MusterOptions.Typed> own = exact.isPresent() ? Optional.empty() : muster.read(words);
        if (own.isPresent()) {
            return new Token(words.subList(0, own.get().length()), own.get(), List.of());
        }
        List<Reading> readings = new ArrayList<>();
        if (chosen != null) {
            (exact.isPresent() ? exact : abbreviated(chosen, words)).ifPresent(readings::add);
        } else {
            readInAnyDialect(words, readings);
        }
        if (readings.isEmpty()) {
            throw muster.unknown(words.getFirst().toString());
        }
        return new Token(words.subList(0, readings.getFirst().length), null, readings);
    }

    private void readInAnyDialect(List<Bytes> words, List<Reading> readings) {
        for (Vocabulary vocabulary : dialects.all()) {
            if (vocabulary.dialect().isMpiexec()) {
                reading(vocabulary, words).ifPresent(readings::add);
            }
        }
        for (Vocabulary vocabulary : readings.isEmpty() ? dialects.all() : List.<Vocabulary>of()) {
            reading(vocabulary, words).ifPresent(readings::add);
        }
        for (Reading reading : readings) {
            if (reading.length != readings.getFirst().length
                    || reading.match.rule().isOnlyInDialect()) {
                throw needsDialect(words.getFirst(), readings);
            }
        }
    }

    static Refusal needsDialect(Bytes option, List<Reading> readings) {
        List<String> names = new ArrayList<>();
        for (Reading reading : readings) {
            names.add(reading.match.vocabulary().name());
        }
        return new Refusal(
                "what '" + option + "' means depends on the launcher that the line was written for",
                "Choose its dialect: --mca dialect " + String.join(" or --mca dialect ", names) + ".");
    }

    private static Optional<Reading> reading(Vocabulary vocabulary, List<Bytes> words) {
        Bytes word = words.getFirst();
        int equals = word.indexOf('=', 0);
        String name = Vocabulary.withoutDashes(
                word.slice(0, equals < 0 ? word.length() : equals).toString());
        Optional<Vocabulary.Match> match = vocabulary.option(name);
        List<Bytes> values = new ArrayList<>();
        if (match.isPresent() && equals >= 0) {
            values.add(word.slice(equals + 1));
        } else if (match.isEmpty() && name.length() > 1 && Character.isDigit(name.charAt(1))) {
            // As in "-n4".
            match = vocabulary.option(name.substring(0, 1));
            values.add(word.slice(word.at(1) == '-' ? 3 : 2));
        }
        return match.map(found -> withValues(found, values, words));
    }

    private static Optional<Reading> abbreviated(Vocabulary vocabulary, List<Bytes> words) {
        Bytes word = words.getFirst();
        int equals = word.indexOf('=', 0);
        String start = word.slice(0, equals < 0 ? word.length() : equals).toString();
        if (vocabulary.dialect().isMpiexec() || !start.matches("--.+")) {
            return Optional.empty();
        }
        Map<Rule, Vocabulary.Match> matches = new LinkedHashMap<>();
        for (String name : vocabulary.optionNames()) {
            Vocabulary.Match match = vocabulary.option(name).orElseThrow();
            if (match.spelling().startsWith(start)) {
                matches.putIfAbsent(match.rule(), match);
            }
        }
        if (matches.size() > 1) {
            List<String> names =
                    matches.values().stream().map(Vocabulary.Match::spelling).toList();
            throw new Refusal(
                    "'" + start + "' is the start of several options",
                    "Write one of " + String.join(", ", names) + ".");
        }
        List<Bytes> values = new ArrayList<>(equals < 0 ? List.of() : List.of(word.slice(equals + 1)));
        return matches.values().stream().findFirst().map(match -> withValues(match, values, words));
    }

    private static Reading withValues(Vocabulary.Match match, List<Bytes> values, List<Bytes> words) {
        Rule rule = match.rule();
        int wanted = rule.valueNames().size();
        int length = 1;
        if (values.isEmpty() && wanted > 0 && words.size() > 1) {
            if (words.get(1).toString().matches(rule.optionalValue().orElse("(?s).*"))) {
                values.add(words.get(length++));
            }
        }
        int equals = values.isEmpty() ? -1 : values.getFirst().indexOf('=', 0);
        if (equals >= 0 && wanted == 2 && (rule.takesAssignment() || length == 1)) {
            Bytes assignment = values.removeFirst();
            values.addAll(List.of(assignment.slice(0, equals), assignment.slice(equals + 1)));
        }
        while (!values.isEmpty() && values.size() < wanted && length < words.size()) {
            values.add(words.get(length++));
        }
        if (values.size() > wanted
                || (values.size() < wanted && rule.optionalValue().isEmpty())) {
            throw new Refusal(
                    match.spelling()
                            + (wanted == 0
                                    ? " takes no value"
                                    : " must be followed by " + String.join(" ", rule.valueNames())),
                    "'muster info dialect " + match.vocabulary().name() + "' lists the options.");
        }
        return new Reading(match, List.copyOf(values), length);
    }
}
