package dev.muster.dist;

import dev.muster.core.TextFile;
import dev.muster.mca.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out a site's built-in bundles from its features, which may include each other. */
final class Features {
    static final String SUFFIX = ".feature";
    private static final String BASE = "base";

    private final Path folder;
    private final Set<String> available;
    private final Map<String, TextFile.Line> bundles = new LinkedHashMap<>();
    private final Set<Path> read = new HashSet<>();
    private final List<Path> reading = new ArrayList<>();

    private Features(Path folder, Set<String> available) {
        this.folder = folder;
        this.available = available;
    }

    /** Returns symbolic names, each of which is available. */
    static List<String> bundlesOf(Site site, Path folder, Set<String> available) throws IOException {
        Features features = new Features(folder, available);
        features.read(folder.resolve(BASE + SUFFIX).toRealPath());
        for (Site.Entry feature : site.features()) {
            features.include(feature);
        }
        Set<String> offered = new LinkedHashSet<>(features.bundles.keySet());
        for (Site.Entry unwanted : site.without()) {
            String name = fullName(unwanted.text(), offered);
            if (!offered.contains(name)) {
                throw unwanted.line()
                        .refusal(
                                "none of the site's features has a bundle '" + unwanted.text() + "' to leave out",
                                suggestion(unwanted.text(), offered) + "The features are in " + folder + ".");
            }
            features.bundles.remove(name);
        }
        features.bundles.forEach((name, line) -> {
            if (!available.contains(name)) {
                throw line.refusal(
                        "this Muster has no bundle '" + name + "'",
                        suggestion(name, available) + "Build from the default distribution, which has them all."
                                + " In the source tree, add it to the dependencies in distribution/pom.xml.");
            }
        });
        return List.copyOf(features.bundles.keySet());
    }

    private void include(Site.Entry feature) throws IOException {
        boolean own = feature.text().endsWith(SUFFIX);
        Path file = own ? feature.path() : folder.resolve(feature.text().toLowerCase(Locale.ROOT) + SUFFIX);
        if (!Files.isRegularFile(file)) {
            List<String> names = names();
            throw feature.line()
                    .refusal(
                            "there is no feature '" + (own ? file : feature.text()) + "'",
                            Spelling.suggestion(feature.text(), names) + "The features are: " + String.join(", ", names)
                                    + ". One of your own is a path that ends in " + SUFFIX + ".");
        }
        Path real = file.toRealPath();
        if (reading.contains(real)) {
            String circle = Stream.concat(reading.stream().skip(reading.indexOf(real)), Stream.of(real))
                    .map(Features::name)
                    .collect(Collectors.joining(" includes "));
            throw feature.line().refusal("features include each other: " + circle, "Take out one of these includes.");
        }
        read(real);
    }

    private void read(Path file) throws IOException {
        if (!read.add(file)) {
            return;
        }
        reading.add(file);
        for (TextFile.Line line : TextFile.read("feature", file.toString())) {
            String[] words = line.uncommented().split("\\s+", 2);
            if (words.length == 1) {
                bundles.putIfAbsent(fullName(words[0], available), line);
            } else if (words[0].equalsIgnoreCase("include")) {
                include(new Site.Entry(words[1], line));
            } else {
                throw line.refusal(
                        "cannot make sense of '" + line.text() + "'",
                        "Write one bundle's name on a line, or: include FEATURE");
            }
        }
        reading.removeLast();
    }

    /** Muster's own bundles may go without their prefix. */
    private static String fullName(String typed, Set<String> among) {
        return among.stream()
                .filter(name -> name.equalsIgnoreCase(typed) || name.equalsIgnoreCase(LibFolder.OWN + typed))
                .findFirst()
                .orElse(typed);
    }

    private static String suggestion(String typed, Set<String> among) {
        return Spelling.suggestion(
                typed.replace(LibFolder.OWN, ""),
                among.stream()
                        .map(name -> name.replace(LibFolder.OWN, ""))
                        .sorted()
                        .toList());
    }

    private List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(SUFFIX))
                    .map(Features::name)
                    .sorted()
                    .toList();
        }
    }

    private static String name(Path file) {
        return file.getFileName().toString().replace(SUFFIX, "");
    }
}
