package dev.muster.cli.options;

import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.mca.Setting;
import dev.muster.mca.Spelling;
import dev.muster.server.node.Invocation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** A command's options, in mpirun's manner: one dash or two, and a value after a space or {@code =}. */
public final class Syntax {
    /**
     * The options at the start of some arguments.
     *
     * @param length how many arguments they took
     * @param endedByDashes whether the last of those was {@code --}
     */
    public record Parsed(CommandLine line, int length, boolean endedByDashes) {}

    /** One option with its values, and the number of arguments that they took. */
    public record Typed(Option option, List<Bytes> values, int length) {}

    /** A command's options, and its other arguments. */
    public record Arguments(List<CommandLine> lines, List<String> words) {}

    public static final Option JSON = option("json", "", "Write JSON.");

    /** Their two values may be written as NAME=VALUE. */
    private static final Set<String> ASSIGNMENTS = Set.of("genv", "env");

    private final String command;
    private final Options options = new Options();
    private final Set<String> byteValued;

    /** The values of the {@code byteValued} options come one character per byte, and all others as text. */
    public Syntax(String command, List<Option> options, Set<String> byteValued) {
        this.command = command;
        this.byteValued = byteValued;
        options.forEach(this.options::addOption);
        this.options.addOption(option("help", "", "Show this text (also -h)."));
        this.options.addOption(option("h", "", null));
        this.options.addOption(option("version", "", "Show the version."));
    }

    /**
     * Returns an option.
     *
     * @param values the names of its values, of which there may be none, one or two
     * @param help null for another spelling of an option that has some
     */
    public static Option option(String name, String values, @Nullable String help) {
        Option option =
                new Option(name.length() == 1 ? name : null, name.length() == 1 ? null : name, !values.isEmpty(), help);
        option.setArgName(values);
        if (values.contains(" ")) {
            option.setArgs(2);
            option.setValueSeparator('=');
        }
        return option;
    }

    /** Returns each use of an option under any of its names, in the order typed. */
    public static List<Option> uses(List<CommandLine> lines, String... names) {
        List<Option> uses = new ArrayList<>();
        for (CommandLine line : lines) {
            for (Option option : line.getOptions()) {
                if (Arrays.asList(names).contains(option.getKey())) {
                    uses.add(option);
                }
            }
        }
        return uses;
    }

    public static boolean has(List<CommandLine> lines, String... names) {
        return !uses(lines, names).isEmpty();
    }

    /** Returns the value of an option that may be given once. */
    public static Optional<String> single(List<CommandLine> lines, String... names) {
        String value = null;
        for (Option use : uses(lines, names)) {
            if (value != null && !value.equals(use.getValue())) {
                throw givenTwice(use, value);
            }
            value = use.getValue();
        }
        return Optional.ofNullable(value);
    }

    static Refusal givenTwice(Option use, String earlier) {
        return new Refusal(
                dashed(use) + " is given as both '" + earlier + "' and '" + use.getValue() + "'",
                "Keep one of the two.");
    }

    /** Reads options up to the first argument that is none. */
    public Parsed parse(List<Bytes> arguments) {
        // Each option is joined with its values, which the parser would otherwise mistake for options, as in "-x -n".
        List<String> joined = new ArrayList<>();
        int used = 0;
        boolean dashes = false;
        while (!dashes
                && used < arguments.size()
                && arguments.get(used).length() > 1
                && arguments.get(used).at(0) == '-') {
            Bytes argument = arguments.get(used++);
            dashes = argument.toString().equals("--");
            if (!dashes) {
                Typed typed = next(arguments.subList(used - 1, arguments.size()))
                        .orElseThrow(() -> unknown(argument.toString(), ""));
                used += typed.length - 1;
                joined.add(join(typed.option, typed.values));
            }
        }
        try {
            DefaultParser parser = DefaultParser.builder()
                    .setStripLeadingAndTrailingQuotes(false)
                    .get();
            return new Parsed(parser.parse(options, joined.toArray(new String[0])), used, dashes);
        } catch (ParseException e) {
            throw new Refusal(e.toString(), seeHelp());
        }
    }

    /** Reads options wherever they stand. */
    public Arguments parseAll(List<Bytes> arguments) {
        CommandLine.Builder all = CommandLine.builder();
        List<String> words = new ArrayList<>();
        for (int at = 0; at < arguments.size(); at++) {
            Parsed parsed = parse(arguments.subList(at, arguments.size()));
            parsed.line.iterator().forEachRemaining(all::addOption);
            at += parsed.length;
            if (at < arguments.size()) {
                words.add(arguments.get(at).toString());
            }
        }
        return new Arguments(List.of(all.get()), words);
    }

    /** The same for a command whose values are all text. It answers {@code --help} and {@code --version}. */
    public static Arguments read(
            Invocation invocation, String command, String usage, List<Option> options, List<Bytes> arguments) {
        Syntax syntax = new Syntax(command, options, Set.of());
        Arguments typed = syntax.parseAll(arguments);
        syntax.answerQuestions(invocation, typed.lines, usage);
        return typed;
    }

    /** Ends the command with the answer to {@code --help} or {@code --version}, if either was given. */
    public void answerQuestions(Invocation invocation, List<CommandLine> lines, String usage) {
        if (has(lines, "version")) {
            throw new HelpShown(Printer.printVersion(invocation));
        }
        if (has(lines, "help", "h")) {
            throw new HelpShown(Printer.print(usage + HelpText.of(options.getOptions())));
        }
    }

    /** Reads the option that the arguments start with, if the command has it. */
    public Optional<Typed> next(List<Bytes> arguments) {
        List<Bytes> values = new ArrayList<>();
        Option option = recognize(arguments.getFirst(), values);
        if (option == null) {
            return Optional.empty();
        }
        int used = 1;
        while (values.size() < option.getArgs() && used < arguments.size()) {
            Bytes value = arguments.get(used++);
            int equals = values.isEmpty() && ASSIGNMENTS.contains(option.getKey()) ? value.indexOf('=', 0) : -1;
            values.addAll(equals < 0 ? List.of(value) : List.of(value.slice(0, equals), value.slice(equals + 1)));
        }
        requireValues(option, values);
        return Optional.of(new Typed(option, values, used));
    }

    /** Adds to {@code values} one that is part of the argument. */
    private @Nullable Option recognize(Bytes argument, List<Bytes> values) {
        int start = argument.at(1) == '-' ? 2 : 1;
        int equals = argument.indexOf('=', 0);
        String name =
                argument.slice(start, equals < 0 ? argument.length() : equals).toString();
        Option option = name.startsWith("-") ? null : options.getOption(name);
        if (option != null) {
            if (equals >= 0) {
                Bytes value = argument.slice(equals + 1);
                int second = option.getArgs() == 2 ? value.indexOf('=', 0) : -1;
                values.addAll(second < 0 ? List.of(value) : List.of(value.slice(0, second), value.slice(second + 1)));
            }
            return option;
        }
        // As in "-n4".
        Option letter =
                name.length() > 1 && Character.isDigit(name.charAt(1)) ? options.getOption(name.substring(0, 1)) : null;
        if (letter != null && letter.getArgs() == 1) {
            values.add(argument.slice(start + 1));
            return letter;
        }
        return null;
    }

    /** Returns the command's option whose name is a slip or two from this one. */
    public Optional<String> nearest(String name) {
        List<String> names = new ArrayList<>();
        for (Option known : options.getOptions()) {
            names.add(known.getKey());
        }
        return Spelling.nearest(name, name.length() > 2 ? names : List.of())
                .map(near -> dashed(options.getOption(near)));
    }

    /** Refuses an option that the command lacks, with a hint of whole sentences or none. */
    public Refusal unknown(String argument, String hint) {
        String suggestion = nearest(nameOf(argument))
                .map(near -> "Did you mean " + near + "? ")
                .orElse("");
        return new Refusal("there is no option '" + argument + "'", hint + suggestion + seeHelp());
    }

    /** Returns an option without its dashes and its value. */
    public static String nameOf(String argument) {
        return argument.replaceFirst("^--?", "").split("=", 2)[0];
    }

    private void requireValues(Option option, List<Bytes> values) {
        if (values.size() != Math.max(0, option.getArgs())) {
            throw new Refusal(
                    dashed(option)
                            + (option.hasArg() ? " must be followed by " + option.getArgName() : " takes no value"),
                    seeHelp());
        }
        if (values.size() == 2 && values.getFirst().indexOf('=', 0) >= 0) {
            throw new Refusal(
                    dashed(option) + " takes two arguments, not '" + values.getFirst() + "'",
                    "Write " + dashed(option) + " " + option.getArgName() + ", with a space between them.");
        }
    }

    private String join(Option option, List<Bytes> values) {
        StringBuilder joined = new StringBuilder(dashed(option));
        for (Bytes value : values) {
            joined.append('=').append(text(option, values, value));
        }
        return joined.toString();
    }

    private String text(Option option, List<Bytes> values, Bytes value) {
        if (byteValued.contains(option.getKey())) {
            return value.toLatin1();
        }
        boolean namesFile = "FILE".equals(option.getArgName())
                || option.getKey().equals("map-by")
                || (values.size() == 2 && Setting.namesFile(values.getFirst().toString()));
        return namesFile ? FileNames.decode(value.toArray()) : value.toString();
    }

    public static String dashed(Option option) {
        return (option.getOpt() == null ? "--" : "-") + option.getKey();
    }

    private String seeHelp() {
        return "'muster " + command + " --help' lists the options.";
    }
}
