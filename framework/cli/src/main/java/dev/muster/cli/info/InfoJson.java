package dev.muster.cli.info;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.muster.core.Parameter;
import dev.muster.mca.Settings;
import java.util.List;

/** {@code muster info --json}. Apart, so that the JSON library loads only when it is asked for. */
final class InfoJson {
    private InfoJson() {}

    static String of(List<InfoCommand.Section> sections, Settings settings) {
        JsonArray frameworks = new JsonArray();
        JsonArray components = new JsonArray();
        for (InfoCommand.Section section : sections) {
            JsonObject framework = new JsonObject();
            framework.addProperty("name", section.framework().name());
            framework.add("parameters", describe(section.framework().parameters(), settings));
            frameworks.add(framework);
            for (InfoCommand.ComponentEntry entry : section.entries()) {
                JsonObject component = new JsonObject();
                component.addProperty("framework", entry.component().framework());
                component.addProperty("name", entry.component().name());
                component.addProperty("priority", entry.component().priority());
                component.addProperty("declines", entry.declines().orElse(null));
                component.add("parameters", describe(entry.parameters(), settings));
                DialectListing listing = entry.listing();
                if (listing != null) {
                    addTo(component, listing);
                }
                components.add(component);
            }
        }
        JsonObject all = new JsonObject();
        all.add("components", components);
        all.add("frameworks", frameworks);
        return all + "\n";
    }

    private static void addTo(JsonObject component, DialectListing listing) {
        JsonArray rules = new JsonArray();
        for (DialectListing.Row row : listing.rows()) {
            JsonObject rule = new JsonObject();
            rule.addProperty("kind", row.isOption() ? "option" : "variable");
            rule.add("names", array(row.names()));
            rule.add("values", array(row.values()));
            rule.addProperty("class", row.treatment());
            rule.addProperty("text", row.text());
            rule.addProperty("onlyInDialect", row.onlyInDialect());
            rules.add(rule);
        }
        component.addProperty("launcher", listing.launcher());
        component.add("commands", array(listing.commands()));
        component.add("rules", rules);
    }

    private static JsonArray array(List<String> words) {
        JsonArray array = new JsonArray();
        words.forEach(array::add);
        return array;
    }

    private static JsonArray describe(List<Parameter<?>> parameters, Settings settings) {
        JsonArray all = new JsonArray();
        for (Parameter<?> parameter : parameters) {
            JsonObject one = new JsonObject();
            one.addProperty("name", parameter.name());
            one.addProperty("value", settings.text(parameter));
            one.addProperty("source", settings.source(parameter.name()));
            one.addProperty("locked", settings.lock(parameter.name()).isPresent());
            one.addProperty("default", parameter.defaultText());
            one.addProperty("accepts", parameter.accepts());
            one.addProperty("help", parameter.help());
            all.add(one);
        }
        return all;
    }
}
