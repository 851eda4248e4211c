package dev.muster.mca;

import dev.muster.core.Parameter;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The values of Muster's own parameters in one run. The head resolves them, and sends them to the daemons. */
public final class Settings {
    private final Map<String, Setting> given = new LinkedHashMap<>();

    public static Settings read(WireReader in) {
        Settings settings = new Settings();
        for (int left = in.integer(); left > 0; left--) {
            settings.set(in.text(), in.text(), in.text());
        }
        return settings;
    }

    public Settings copy() {
        Settings copy = new Settings();
        copy.given.putAll(given);
        return copy;
    }

    public void write(WireWriter out) {
        out.list(
                given.values(),
                (w, setting) -> w.text(setting.name()).text(setting.text()).text(setting.source()));
    }

    public void set(String name, String text, String source) {
        given.put(name, new Setting(name, text, source, false));
    }

    public <T> T get(Parameter<T> parameter) {
        return parameter.parse(text(parameter), source(parameter.name()));
    }

    public String text(Parameter<?> parameter) {
        Setting setting = given.get(parameter.name());
        return setting == null ? parameter.defaultText() : setting.text();
    }

    /** Returns the values that were given, by name. */
    public Map<String, String> texts() {
        Map<String, String> texts = new LinkedHashMap<>();
        for (Setting setting : given.values()) {
            texts.put(setting.name(), setting.text());
        }
        return texts;
    }

    /** Whether a parameter whose name starts so has a value that is not empty. */
    boolean anyStartsWith(String prefix) {
        for (Setting setting : given.values()) {
            if (setting.name().startsWith(prefix) && !setting.text().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    public String source(String name) {
        Setting setting = given.get(name);
        return setting == null ? "default" : setting.source();
    }

    public Optional<Setting> lock(String name) {
        Setting setting = given.get(name);
        return setting != null && setting.isLocked() ? Optional.of(setting) : Optional.empty();
    }
}
