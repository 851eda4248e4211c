package dev.muster.mca;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.TextFile;
import dev.muster.core.text.FileNames;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Gathers settings from everywhere that a user or a site can put them. */
public final class SettingSources {
    public static final String SITE_DEFAULTS = "etc/mca-params.conf";
    public static final String SITE_LOCKS = "etc/locked-params.conf";

    /** In the installation's own files this stands for its folder, so that it can be moved. */
    public static final String HOME = "${MUSTER_HOME}";

    private static final String VARIABLE_PREFIX = "MUSTER_MCA_";
    private static final String FILE_NAME = "mca-params.conf";

    private SettingSources() {}

    /** Returns all settings, the weakest first. */
    public static List<Setting> gather(
            Path installation, Environment environment, List<String> tuneFiles, List<Setting> commandLine) {
        List<Setting> settings = standing(installation, environment);
        settings.addAll(given(environment, tuneFiles, commandLine));
        return settings;
    }

    /** Returns those of the site's and the user's files, which hold for every run. */
    public static List<Setting> standing(Path installation, Environment environment) {
        List<Setting> settings = ofSite(installation, SITE_DEFAULTS);
        environment
                .text("XDG_CONFIG_HOME")
                .or(() -> environment.text("HOME").map(home -> home + "/.config"))
                .map(folder -> new File(folder + "/muster", FILE_NAME))
                .filter(File::exists)
                .ifPresent(file -> settings.addAll(read(file.getPath())));
        return settings;
    }

    /** Returns those that are given for one run, the weakest first. */
    public static List<Setting> given(Environment environment, List<String> tuneFiles, List<Setting> commandLine) {
        List<Setting> settings = new ArrayList<>();
        for (String file : tuneFiles) {
            settings.addAll(read(file));
        }
        for (String variable : environment.names()) {
            if (variable.startsWith(VARIABLE_PREFIX)) {
                String name = variable.substring(VARIABLE_PREFIX.length());
                settings.add(
                        new Setting(name, text(name, requireNonNull(environment.bytes(variable))), variable, false));
            }
        }
        settings.addAll(commandLine);
        return settings;
    }

    private static String text(String parameter, Bytes value) {
        return Setting.namesFile(parameter) ? FileNames.decode(value.toArray()) : value.toString();
    }

    /** Returns the settings that users may not override. */
    public static List<Setting> locked(Path installation) {
        return ofSite(installation, SITE_LOCKS);
    }

    /** Reads {@code name = value}. */
    public static Setting parse(TextFile.Line line) {
        int equals = line.text().indexOf('=');
        String name = line.text().substring(0, Math.max(equals, 0)).strip();
        if (!isName(name)) {
            throw line.refusal("cannot make sense of '" + line.text() + "'", "Write it as: name = value");
        }
        return new Setting(name, value(line.text().substring(equals + 1)), line.place(), true);
    }

    /** Returns a line that {@link #parse} reads as this setting, which it has read before. */
    public static String line(Setting setting) {
        String text = setting.text();
        String quote = value(" " + text).equals(text) ? "" : text.contains("\"") ? "'" : "\"";
        return setting.name() + " = " + quote + text + quote;
    }

    private static List<Setting> ofSite(Path installation, String name) {
        List<Setting> settings = new ArrayList<>();
        String file = installation + "/" + name;
        if (new File(file).exists()) {
            for (Setting setting : read(file)) {
                String text = setting.text().replace(HOME, installation.toString());
                settings.add(new Setting(setting.name(), text, setting.source(), true));
            }
        }
        return settings;
    }

    private static List<Setting> read(String file) {
        List<Setting> settings = new ArrayList<>();
        for (TextFile.Line line : TextFile.read("parameter file", file)) {
            settings.add(parse(line));
        }
        return settings;
    }

    static boolean isName(String name) {
        for (int i = 0; i < name.length(); i++) {
            if (!Character.isLetterOrDigit(name.charAt(i)) && "_-.".indexOf(name.charAt(i)) < 0) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    /** Drops a comment, which starts at a # after white space and outside quotes, and quotes around the whole. */
    private static String value(String text) {
        int end = 0;
        char quote = 0;
        for (; end < text.length(); end++) {
            char next = text.charAt(end);
            if (quote == 0 && next == '#' && end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
                break;
            } else if (next == quote) {
                quote = 0;
            } else if (quote == 0 && (next == '"' || next == '\'')) {
                quote = next;
            }
        }
        String value = text.substring(0, end).strip();
        boolean quoted = (value.startsWith("\"") || value.startsWith("'"))
                && value.indexOf(value.charAt(0), 1) == value.length() - 1;
        return quoted ? value.substring(1, value.length() - 1) : value;
    }
}
