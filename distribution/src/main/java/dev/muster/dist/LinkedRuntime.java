package dev.muster.dist;

import dev.muster.core.Refusal;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** An installation's own Java, which jlink cuts from the JDK that is running. */
final class LinkedRuntime {
    /** For plug-ins that are dropped in later, whose needs cannot be known. */
    private static final List<String> COMMON_MODULES = List.of(
            "java.base",
            "java.logging",
            "java.management",
            "java.naming",
            "java.net.http",
            "java.sql",
            "java.xml",
            "jdk.net",
            "jdk.unsupported");

    private LinkedRuntime() {}

    static void check(Site site) {
        if (!Files.isExecutable(tool("jlink"))) {
            throw new Refusal(
                    "the Java in " + System.getProperty("java.home") + " has no jlink",
                    "Build with a whole JDK 25, from an installation that has no runtime of its own.");
        }
        for (Site.Entry module : site.modules()) {
            if (ModuleFinder.ofSystem().find(module.text()).isEmpty()) {
                throw module.line()
                        .refusal("the JDK has no module '" + module.text() + "'", "'java --list-modules' lists them.");
            }
        }
    }

    /** Adds the common modules, those that the site names, and those that the jars' classes use. */
    static void addTo(Path home, Site site, List<Path> jars, Path scratch) throws IOException {
        Set<String> modules = new TreeSet<>(COMMON_MODULES);
        site.modules().forEach(module -> modules.add(module.text()));
        // Joined, because jdeps would want the whole module graph of a jar that declares a module.
        Path classes = scratch.resolve("classes.jar");
        JoinedJar.write(jars, classes);
        String used = Tool.run(
                home, command("jdeps", "--print-module-deps", "--ignore-missing-deps", "-q", classes.toString()));
        modules.addAll(List.of(used.lines().toList().getLast().split(",", -1)));
        Tool.run(
                home,
                command(
                        "jlink",
                        "--add-modules",
                        String.join(",", modules),
                        "--no-header-files",
                        "--no-man-pages",
                        "--output",
                        "runtime"));
    }

    private static List<String> command(String tool, String... arguments) {
        return Stream.concat(
                        Stream.of(tool(tool).toString(), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"),
                        Stream.of(arguments))
                .toList();
    }

    private static Path tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name);
    }
}
