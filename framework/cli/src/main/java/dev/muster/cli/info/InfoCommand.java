package dev.muster.cli.info;

import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.dialect.Dialect;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Framework;
import dev.muster.mca.Selection;
import dev.muster.mca.Setting;
import dev.muster.mca.Settings;
import dev.muster.mca.Spelling;
import dev.muster.runtime.Frameworks;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** {@code muster info}: the components, and each parameter's value and where it came from. */
public final class InfoCommand {
    private static final String USAGE = """
            Usage: muster info [OPTION...] [FRAMEWORK [COMPONENT]]
            Shows the components with their priorities, and each parameter's value and where it came from.
            'muster info dialect NAME' also lists that launcher's options and variables, and what becomes of each.
            """;

    /**
     * A component, and why it cannot be used here, if it cannot.
     *
     * @param listing null except for a dialect that was asked for by name
     */
    record ComponentEntry(
            ComponentInfo component,
            List<Parameter<?>> parameters,
            Optional<String> declines,
            @Nullable DialectListing listing) {}

    record Section(Framework<?> framework, List<ComponentEntry> entries) {}

    private InfoCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        List<Option> options = new ArrayList<>(ParameterOptions.all());
        options.add(Syntax.JSON);
        Syntax.Arguments typed = Syntax.read(invocation, "info", USAGE, options, arguments);
        List<String> words = typed.words();

        if (words.size() > 2) {
            throw new Refusal(
                    "'" + words.get(2) + "' is one argument too many", "Name at most a framework and a component.");
        }
        Configuration configuration = ParameterOptions.load(invocation, typed.lines());
        Node node = invocation.openNode(0, configuration.settings());
        List<Section> sections = new ArrayList<>();
        for (Framework<?> framework : words.isEmpty() ? Frameworks.ALL : List.of(framework(words.getFirst()))) {
            Selection shown = Selection.parse(framework.name(), words.size() == 2 ? words.getLast() : "");
            List<ComponentEntry> entries = new ArrayList<>();
            for (ComponentInfo component :
                    shown.among(framework.name(), configuration.catalog(), Setting.COMMAND_LINE)) {
                entries.add(entry(configuration.catalog(), component, node, words.size() == 2));
            }
            sections.add(new Section(framework, entries));
        }
        Settings settings = configuration.settings();
        return Printer.print(
                Syntax.has(typed.lines(), "json")
                        ? InfoJson.of(sections, settings)
                        : text(sections, settings) + (words.isEmpty() ? forRanks(configuration) : ""));
    }

    private static Framework<?> framework(String name) {
        List<String> names = new ArrayList<>();
        for (Framework<?> framework : Frameworks.ALL) {
            if (framework.name().equalsIgnoreCase(name)) {
                return framework;
            }
            names.add(framework.name());
        }
        throw new Refusal(
                "there is no framework '" + name + "'",
                Spelling.suggestion(name, names) + "The choices are: " + String.join(", ", names) + ".");
    }

    private static ComponentEntry entry(Catalog catalog, ComponentInfo info, Node node, boolean isNamed) {
        try {
            Component component = catalog.load(info);
            return new ComponentEntry(
                    info,
                    component.parameters(),
                    info.ruledOut(node).or(() -> component.declines(node)),
                    isNamed && component instanceof Dialect dialect ? DialectListing.of(info, dialect) : null);
        } catch (Refusal e) {
            return new ComponentEntry(
                    info, List.of(), Optional.of(e.getMessage().replace('\n', ' ')), null);
        } catch (RuntimeException | Error e) {
            return new ComponentEntry(
                    info,
                    List.of(),
                    Optional.of(catalog.blame(e)
                            .orElseThrow(() -> new IllegalStateException(e))
                            .refusal()
                            .getMessage()
                            .replace('\n', ' ')),
                    null);
        }
    }

    private static String text(List<Section> sections, Settings settings) {
        StringBuilder text = new StringBuilder();
        for (Section section : sections) {
            text.append(text.isEmpty() ? "" : "\n")
                    .append(section.framework.name())
                    .append('\n');
            describe(text, "  ", section.framework.parameters(), settings);
            for (ComponentEntry entry : section.entries) {
                text.append("  component %s, priority %d%s\n"
                        .formatted(
                                entry.component.name(),
                                entry.component.priority(),
                                entry.declines
                                        .map(reason -> ", declines: " + reason)
                                        .orElse("")));
                describe(text, "    ", entry.parameters, settings);
                text.append(entry.listing == null ? "" : entry.listing.text());
            }
        }
        return text.toString();
    }

    private static String forRanks(Configuration configuration) {
        StringBuilder text = new StringBuilder();
        for (Setting setting : configuration.forRanks()) {
            text.append("  %s = %s  (%s)\n".formatted(setting.name(), setting.text(), setting.source()));
        }
        return text.isEmpty() ? "" : "\nfor the ranks' MPI library\n" + text;
    }

    private static void describe(StringBuilder text, String indent, List<Parameter<?>> parameters, Settings settings) {
        for (Parameter<?> parameter : parameters) {
            String value = settings.text(parameter);
            text.append("%s%s = %s  (%s)\n%s    %s\n"
                    .formatted(
                            indent,
                            parameter.name(),
                            value.isEmpty() ? "\"\"" : value,
                            settings.source(parameter.name()),
                            indent,
                            parameter.help()));
        }
    }
}
