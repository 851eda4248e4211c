package dev.muster.dialect.shared;

import dev.muster.dialect.Dialect;
import dev.muster.dialect.Rule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One dialect's rules, by the names that they are typed under. */
public final class Vocabulary {
    /** A rule, with the spelling that was meant. */
    public record Match(Vocabulary vocabulary, Rule rule, String spelling) {}

    private final String name;
    private final Dialect dialect;
    private final Map<String, Match> options = new LinkedHashMap<>();
    private final Map<String, Match> variables = new LinkedHashMap<>();

    public Vocabulary(String name, Dialect dialect) {
        this.name = name;
        this.dialect = dialect;
        for (Rule rule : dialect.rules()) {
            for (String spelling : rule.names()) {
                Match match = new Match(this, rule, spelling);
                (rule.isOption() ? options : variables).putIfAbsent(withoutDashes(spelling), match);
            }
        }
    }

    public static String withoutDashes(String option) {
        return option.substring(option.startsWith("--") ? 2 : option.startsWith("-") ? 1 : 0);
    }

    /** Whether the rule refuses the variable only for the start of its name. */
    public static boolean refusesWithTheRest(Rule rule, String variable) {
        return rule.treatment() == Rule.Treatment.REFUSED && !rule.names().contains(variable);
    }

    public String name() {
        return name;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** The names of its options, without dashes. */
    public List<String> optionNames() {
        return List.copyOf(options.keySet());
    }

    /** The names of its variables, without those that stand for many. */
    List<String> variableNames() {
        return variables.keySet().stream().filter(name -> !name.endsWith("*")).toList();
    }

    /** Takes a name without dashes. */
    public Optional<Match> option(String name) {
        return Optional.ofNullable(options.get(name));
    }

    public Optional<Rule> variable(String name) {
        Match match = variables.get(name);
        for (int end = name.length(); match == null && end > 0; end--) {
            match = variables.get(name.substring(0, end) + "*");
        }
        return match == null ? Optional.empty() : Optional.of(match.rule);
    }
}
