package dev.muster.dist;

import dev.muster.core.Parameter;
import dev.muster.core.TextFile;
import dev.muster.mca.Resolver;
import dev.muster.mca.Setting;
import dev.muster.mca.SettingSources;
import dev.muster.mca.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a site file. Every later release must go on reading each format that an earlier one did. */
final class SiteFile {
    private static final int FORMAT = 1;
    private static final List<String> KEYS =
            List.of("format", "features", "bundles", "without", "hostfile", "jlink", "modules", "default", "locked");
    private static final Parameter<Boolean> JLINK = Parameter.flag("jlink", false, "");
    private static final Parameter<Integer> VERSION = Parameter.integer("format", FORMAT, 1, Integer.MAX_VALUE, "");

    private final Map<String, List<Site.Entry>> entries = new HashMap<>();
    private final List<Setting> defaults = new ArrayList<>();
    private final List<Setting> locked = new ArrayList<>();
    private final Map<String, TextFile.Line> givenOnce = new HashMap<>();

    private SiteFile() {}

    static Site read(Path file) {
        List<TextFile.Line> lines = TextFile.read("site file", file.toString());
        // First, since a later format's other lines may make no sense here.
        lines.stream().filter(line -> key(line).equals("format")).forEach(SiteFile::checkFormat);
        SiteFile site = new SiteFile();
        lines.forEach(site::add);
        return site.finish();
    }

    private static String key(TextFile.Line line) {
        return line.text().split("[\\s=]", 2)[0].toLowerCase(Locale.ROOT);
    }

    private static void checkFormat(TextFile.Line line) {
        int format = VERSION.parse(SettingSources.parse(line).text(), line.place());
        if (format > FORMAT) {
            throw line.refusal(
                    "this file has format " + format + ", and this Muster reads up to format " + FORMAT,
                    "Use a later Muster.");
        }
    }

    private void add(TextFile.Line line) {
        String key = key(line);
        switch (key) {
            case "default" -> defaults.add(parameter(line, key));
            case "locked" -> locked.add(parameter(line, key));
            case "features", "without", "modules" -> addList(line, key, "[,\\s]+");
            case "bundles" -> addList(line, key, "\\s*,\\s*");
            case "format", "hostfile", "jlink" -> {
                once(key, line);
                String value = SettingSources.parse(line).text();
                entries.put(key, value.isEmpty() ? List.of() : List.of(new Site.Entry(value, line)));
            }
            default ->
                throw line.refusal(
                        "a site file has no key '" + key + "'",
                        Spelling.suggestion(key, KEYS) + "The keys are: " + String.join(", ", KEYS)
                                + ". A parameter is written as: default NAME = VALUE");
        }
    }

    private void addList(TextFile.Line line, String key, String separator) {
        for (String item : SettingSources.parse(line).text().split(separator, -1)) {
            if (!item.isEmpty()) {
                entries.computeIfAbsent(key, _ -> new ArrayList<>()).add(new Site.Entry(item, line));
            }
        }
    }

    private Setting parameter(TextFile.Line line, String key) {
        String rest = line.text().substring(key.length()).strip();
        if (rest.indexOf('=') < 1) {
            throw line.refusal("cannot make sense of '" + line.text() + "'", "Write it as: " + key + " NAME = VALUE");
        }
        Setting setting = SettingSources.parse(new TextFile.Line(line.file(), line.number(), rest));
        once("the parameter " + Resolver.canonical(setting.name()), line);
        return setting;
    }

    private void once(String what, TextFile.Line line) {
        TextFile.Line first = givenOnce.putIfAbsent(what, line);
        if (first != null) {
            throw line.refusal(what + " is given on line " + first.number() + " too", "Keep one of the two.");
        }
    }

    private List<Site.Entry> all(String key) {
        return entries.getOrDefault(key, List.of());
    }

    private Site finish() {
        Optional<Site.Entry> hostfile = all("hostfile").stream().findFirst();
        hostfile.ifPresent(entry -> once("the parameter " + SiteParameters.HOSTFILE_PARAMETER, entry.line()));
        boolean jlink = all("jlink").stream()
                .anyMatch(entry -> JLINK.parse(entry.text(), entry.line().place()));
        return new Site(
                all("features"), all("bundles"), all("without"), hostfile, jlink, all("modules"), defaults, locked);
    }
}
