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
                components.add(component);
            }
        }
        JsonObject all = new JsonObject();
        all.add("components", components);
        all.add("frameworks", frameworks);
        return all + "\n";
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
