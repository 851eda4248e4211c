package dev.muster.cli.dialect;

import dev.muster.cli.options.Syntax;
import dev.muster.dialect.shared.Strength;
import dev.muster.dialect.shared.Translator;
import dev.muster.dialect.shared.Vocabulary;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Resolver;
import dev.muster.mca.Setting;
import dev.muster.runtime.Frameworks;
import dev.muster.server.job.JobOrigin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets up translations for one caller, and tells whether any is needed. */
record Translators(JobOrigin origin) {
    /** A translation that is under way. */
    record Started(Translator translator, @Nullable Vocabulary dialect, Setting choice) {}

    /** Whether a dialect watches one of these variables or settings, or one of the caller's variables. */
    boolean isAnyWatched(List<String> variables, List<Setting> settings) {
        List<String> names = new ArrayList<>(variables);
        names.addAll(origin.environment().names());
        for (ComponentInfo component : origin.catalog().get().components()) {
            if (component.watched().isEmpty()) {
                continue;
            }
            for (String name : names) {
                if (component.watches(name) && (variables.contains(name) || !changesNothing(name, component))) {
                    return true;
                }
            }
            for (Setting setting : settings) {
                if (component.watches(Translator.PARAMETER_PREFIX + setting.name())
                        && !resolver().takes(setting.name(), setting.text())) {
                    return true;
                }
            }
        }
        return false;
    }

    Started start(Syntax syntax, Setting choice) {
        InstalledDialects dialects = new InstalledDialects(origin.catalog().get(), choice);
        Vocabulary chosen = dialects.chosen();
        CommandOptions options = new CommandOptions(syntax, origin.caller(), resolver(), dialects, chosen);
        return new Started(new Translator(options, dialects, chosen, origin.environment()), chosen, choice);
    }

    private Resolver resolver() {
        return new Resolver(origin.catalog().get(), Frameworks.ALL);
    }

    static void readParameters(Translator translator, List<Setting> standing, List<Setting> given) {
        for (Setting setting : standing) {
            translator.parameter(setting.name(), setting.text(), setting.source(), Strength.MUSTER_FILE);
        }
        for (Setting setting : given) {
            translator.parameter(setting.name(), setting.text(), setting.source(), Strength.MUSTER_VARIABLE);
        }
    }

    private boolean changesNothing(String variable, ComponentInfo dialect) {
        String value = origin.environment().text(variable).orElse("");
        return dialect.watched().contains(variable + "=" + value)
                || dialect.watched().contains(variable + "=*");
    }
}
