package dev.muster.mca;

import dev.muster.core.Environment;
import dev.muster.core.TextFile;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Gathers settings from everywhere that a user or a site can put them. */
public final class SettingSources {
    private static final String VARIABLE_PREFIX = "MUSTER_MCA_";
    private static final String FILE_NAME = "mca-params.conf";

    private SettingSources() {}

    /** Returns all settings, the weakest first. */
    public static List<Setting> gather(
            Path installation, Environment environment, List<String> tuneFiles, List<Setting> commandLine) {
        List<Setting> settings = new ArrayList<>();
        List<File> standing = new ArrayList<>(List.of(new File(installation + "/etc", FILE_NAME)));
        environment
                .text("XDG_CONFIG_HOME")
                .or(() -> environment.text("HOME").map(home -> home + "/.config"))
                .ifPresent(folder -> standing.add(new File(folder + "/muster", FILE_NAME)));
        for (File file : standing) {
            if (file.exists()) {
                settings.addAll(read(file.getPath()));
            }
        }
        for (String file : tuneFiles) {
            settings.addAll(read(file));
        }
        for (String variable : environment.names()) {
            if (variable.startsWith(VARIABLE_PREFIX)) {
                String name = variable.substring(VARIABLE_PREFIX.length());
                settings.add(new Setting(name, environment.text(variable).orElse(""), variable, false));
            }
        }
        settings.addAll(commandLine);
        return settings;
    }

    private static List<Setting> read(String file) {
        List<Setting> settings = new ArrayList<>();
        for (TextFile.Line line : TextFile.read("parameter file", file)) {
            int equals = line.text().indexOf('=');
            String name = line.text().substring(0, Math.max(equals, 0)).strip();
            if (!isName(name)) {
                throw line.refusal("cannot make sense of '" + line.text() + "'", "Write it as: name = value");
            }
            settings.add(new Setting(name, value(line.text().substring(equals + 1)), line.place(), true));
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
