package dev.muster.dialect;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * What becomes of one option or variable of another launcher.
 *
 * <pre>{@code
 * Rule.option("-iface").takes("NAME").means("--mca oob_tcp_if_include {NAME}")
 * Rule.option("-demux").takes("ENGINE").accepted("Muster always waits in epoll.")
 * Rule.variable("HYDRA_USE_LIBRARY").asSwitch().refused("Use --mca plm to choose how daemons start.")
 * }</pre>
 */
public final class Rule {
    /** The three classes of setting. */
    public enum Treatment {
        HONOURED,
        /** It has no effect that matters here. */
        ACCEPTED,
        REFUSED
    }

    /** Says in Muster's options what one use means, or throws a {@link Refusal}, before which the use is named. */
    @ConsumerType
    @FunctionalInterface
    public interface Action {
        void apply(Use use, Request request);
    }

    private final Builder form;
    private final Treatment treatment;
    private final String text;
    private final @Nullable String template;
    private final @Nullable Action action;

    private Rule(Builder form, Treatment treatment, String text, @Nullable String template, @Nullable Action action) {
        this.form = form.copy();
        this.treatment = treatment;
        this.text = text;
        this.template = template;
        this.action = action;
    }

    /** Starts the rule of an option. Write the spellings as the launcher's help does; one dash and two are both taken. */
    public static Builder option(String... spellings) {
        return new Builder(true, List.of(spellings));
    }

    /** Starts the rule of a variable. A name that ends in {@code *} stands for all that start so and have no closer rule. */
    public static Builder variable(String... names) {
        return new Builder(false, List.of(names)).takes("VALUE");
    }

    public boolean isOption() {
        return form.option;
    }

    public List<String> names() {
        return form.names;
    }

    public List<String> valueNames() {
        return form.valueNames;
    }

    /** What the last value must match to be taken, if it may be left out. */
    public Optional<String> optionalValue() {
        return Optional.ofNullable(form.optionalValue);
    }

    public boolean takesAssignment() {
        return form.assignment;
    }

    public boolean isOnlyInDialect() {
        return form.onlyInDialect;
    }

    public boolean countsIfPassed() {
        return form.evenIfPassed;
    }

    public Treatment treatment() {
        return treatment;
    }

    /** Muster's equivalent, the reason why it has no effect, or the remedy. The manual shows it. */
    public String text() {
        return text;
    }

    /** Does what the rule says, and returns whether the use counts. A switch that is off does not. */
    public boolean apply(Use use, Request request) {
        if (form.isSwitch && !use.isOn()) {
            return false;
        }
        if (treatment == Treatment.REFUSED) {
            throw new Refusal("Muster cannot honour this " + (isOption() ? "option" : "setting"), text);
        }
        if (action != null) {
            action.apply(use, request);
        } else if (template != null) {
            for (String option : template.split(" (?=-)", -1)) {
                String[] words = option.split(" ", -1);
                List<Bytes> values = new ArrayList<>();
                for (int i = 1; i < words.length; i++) {
                    values.add(filledIn(words[i], use));
                }
                request.add(words[0], values);
            }
        }
        return true;
    }

    private Bytes filledIn(String word, Use use) {
        List<Bytes> parts = new ArrayList<>();
        String[] pieces = word.split("[{}]", -1);
        for (int i = 0; i < pieces.length; i++) {
            parts.add(i % 2 == 0 ? Bytes.utf8(pieces[i]) : use.values().get(form.valueNames.indexOf(pieces[i])));
        }
        return Bytes.join(parts);
    }

    /** How an option or variable is written. One of the four methods that return a rule ends it. */
    public static final class Builder {
        private final boolean option;
        private final List<String> names;
        private List<String> valueNames = List.of();
        private @Nullable String optionalValue;
        private boolean assignment;
        private boolean isSwitch;
        private boolean onlyInDialect;
        private boolean evenIfPassed;

        private Builder(boolean option, List<String> names) {
            this.option = option;
            this.names = names;
        }

        private Builder copy() {
            Builder copy = new Builder(option, names);
            copy.valueNames = valueNames;
            copy.optionalValue = optionalValue;
            copy.assignment = assignment;
            copy.isSwitch = isSwitch;
            copy.onlyInDialect = onlyInDialect;
            copy.evenIfPassed = evenIfPassed;
            return copy;
        }

        /** Names the values that follow the option, or the variable's one value, in capitals. */
        public Builder takes(String... names) {
            valueNames = List.of(names);
            return this;
        }

        /** The option takes the next word only if it matches the regular expression. */
        public Builder mayTake(String name, String pattern) {
            optionalValue = pattern;
            return takes(name);
        }

        /** The option's two values may also be written as one word, {@code NAME=VALUE}. */
        public Builder orAssignment() {
            assignment = true;
            return this;
        }

        /** The variable is on or off, and does nothing when it is off. */
        public Builder asSwitch() {
            isSwitch = true;
            return takes("1");
        }

        /** It has its meaning only when this dialect is chosen. Else it is refused, and the message names the dialect. A variable whose rule refuses is then passed over if the caller has only inherited it. */
        public Builder onlyInDialect() {
            onlyInDialect = true;
            return this;
        }

        /** The variable also steers the launcher when an option passes it to the ranks. */
        public Builder evenIfPassed() {
            evenIfPassed = true;
            return this;
        }

        /** It stands for these options of Muster. A value's name in braces is replaced by the value. */
        public Rule means(String options) {
            return new Rule(this, Treatment.HONOURED, options.replace("{", "").replace("}", ""), options, null);
        }

        /** The action says what it stands for, and the text says so to a reader. */
        public Rule honoured(String equivalent, Action action) {
            return new Rule(this, Treatment.HONOURED, equivalent, null, action);
        }

        /** {@link Dialect#complete} or another rule honours it, through {@link Request#uses}. */
        public Rule honouredLater(String equivalent) {
            return new Rule(this, Treatment.HONOURED, equivalent, null, null);
        }

        /** It has no effect that matters here, for a reason that is given as a sentence. */
        public Rule accepted(String reason) {
            return new Rule(this, Treatment.ACCEPTED, reason, null, null);
        }

        /** The run is refused, with a sentence that names Muster's equivalent. */
        public Rule refused(String remedy) {
            return new Rule(this, Treatment.REFUSED, remedy, null, null);
        }
    }
}
