package dev.muster.server.node;

import dev.muster.dialect.Dialect;
import dev.muster.dialect.shared.Translator;
import dev.muster.dialect.shared.Vocabulary;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import java.util.function.Predicate;

/** Tells whether a dialect has a rule for a parameter, which it then applies to each job. */
public record DialectParameters(Catalog catalog) implements Predicate<String> {
    @Override
    public boolean test(String parameter) {
        String variable = Translator.PARAMETER_PREFIX + parameter;
        for (ComponentInfo component : catalog.components()) {
            if (component.watches(variable)
                    && catalog.load(component) instanceof Dialect dialect
                    && new Vocabulary(component.name(), dialect)
                            .variable(variable)
                            .filter(rule -> !Vocabulary.refusesWithTheRest(rule, variable))
                            .isPresent()) {
                return true;
            }
        }
        return false;
    }
}
