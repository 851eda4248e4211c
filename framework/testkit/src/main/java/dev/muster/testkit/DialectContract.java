package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Refusal;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.Rule;
import dev.muster.dialect.shared.Vocabulary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** What every dialect must do. */
public abstract class DialectContract {
    /** Values that each rule is tried with, whether or not they suit it. */
    private static final List<String> VALUES =
            List.of("1", "0", "-1", "99999999999999999999", "word", "a,b:2", "0-3", "a=b", ":", ",", " ", "");

    protected DialectContract() {}

    protected abstract Dialect component();

    /** Returns a translator of lines in this dialect, for tests of your own. */
    protected final TestCommandLine commandLine() {
        return new TestCommandLine(component());
    }

    private List<String> namesOf(Predicate<Rule> which) {
        return component().rules().stream()
                .filter(which)
                .flatMap(rule -> rule.names().stream())
                .toList();
    }

    @Test
    public void namesAreWellFormedAndNoneOccursTwice() {
        assertThat(component().rules()).allMatch(rule -> !rule.names().isEmpty(), "has a name");
        assertThat(namesOf(Rule::isOption)).allMatch(name -> name.matches("--?[^-=\\s][^=\\s]*"), "is an option");
        assertThat(namesOf(rule -> !rule.isOption())).allMatch(name -> name.matches("\\w+\\*?"), "is a variable");
        // One rule may list an option both with one dash and with two.
        assertThat(component().rules().stream()
                        .flatMap(rule -> rule.names().stream()
                                .map(name -> (rule.isOption() ? "-" : "") + Vocabulary.withoutDashes(name))
                                .distinct()))
                .doesNotHaveDuplicates();
    }

    @Test
    public void eachRuleHasALineOfText() {
        assertThat(namesOf(rule -> !rule.text().matches("\\S.*")))
                .as("rules without one line of text")
                .isEmpty();
        assertThat(namesOf(rule -> rule.treatment() != Rule.Treatment.HONOURED
                        && !rule.text().endsWith(".")))
                .as("rules whose reason or remedy is no sentence")
                .isEmpty();
    }

    /** Else a run with no dialect would ignore it in silence. */
    @Test
    public void eachVariableThatCountsUnaskedIsWatched() {
        List<String> prefixes = TestCommandLine.watchedBy(component());
        assertThat(namesOf(rule ->
                        !rule.isOption() && !rule.isOnlyInDialect() && rule.treatment() != Rule.Treatment.ACCEPTED))
                .filteredOn(name -> prefixes.stream().noneMatch(name::startsWith))
                .as("variables that are neither in @Watches nor onlyInDialect()")
                .isEmpty();
    }

    @Test
    public void eachWatchedPrefixHasARule() {
        List<String> names = namesOf(rule -> !rule.isOption());
        assertThat(TestCommandLine.watchedBy(component()))
                .filteredOn(prefix -> names.stream()
                        .noneMatch(name -> name.startsWith(prefix)
                                || (name.endsWith("*") && prefix.startsWith(name.replace("*", "")))))
                .as("prefixes that would load the dialect for nothing")
                .isEmpty();
    }

    @Test
    public void itsVersionSaysThatThisIsMuster() {
        assertThat(component().launcher()).isNotBlank();
        assertThat(component().version("98.76.54"))
                .containsIgnoringCase("muster")
                .contains("98.76.54")
                .endsWith("\n");
    }

    @Test
    public void itsCommandsAreFileNames() {
        assertThat(component().commands().keySet()).allMatch(name -> name.matches("\\w[\\w.+-]*"), "is a plain name");
    }

    @Test
    public void aProgramKeepsItsArguments() {
        assertThat(commandLine().translate("program -n 'a b' ''")).endsWith("program -n 'a b' ''");
        assertThat(commandLine().unchosen().translate("program")).isEqualTo("program");
    }

    /** This also finds a template that names a value which its rule does not take. */
    @Test
    public void anyValueIsTranslatedOrRefused() {
        Map<String, String> faults = new TreeMap<>();
        TestCommandLine chosen = commandLine();
        for (TestCommandLine line : List.of(chosen, chosen.unchosen())) {
            for (Rule rule : component().rules()) {
                for (String name : rule.names()) {
                    for (String value : rule.valueNames().isEmpty() ? List.of("") : VALUES) {
                        try {
                            translateOrRefuse(line, rule, name, value);
                        } catch (RuntimeException e) {
                            faults.putIfAbsent(name, "with '" + value + "': " + e + " " + firstFrames(e));
                        }
                    }
                }
            }
        }
        assertThat(faults).as("rules that throw something other than a Refusal").isEmpty();
    }

    private static void translateOrRefuse(TestCommandLine line, Rule rule, String name, String value) {
        try {
            if (rule.isOption()) {
                line.translate(
                        name + (" '" + value + "'").repeat(rule.valueNames().size()) + " program");
            } else {
                line.withVariable(name.replace("*", "X"), value).translate("program");
            }
        } catch (Refusal refusal) {
            assertThat(refusal).as(name).hasMessageNotContaining("there is no option '" + name + "'");
        }
    }

    private static List<StackTraceElement> firstFrames(RuntimeException fault) {
        List<StackTraceElement> frames = new ArrayList<>(List.of(fault.getStackTrace()));
        frames.removeIf(frame -> frame.getClassName().matches("(java|jdk)\\..*"));
        return frames.subList(0, Math.min(2, frames.size()));
    }
}
