package dev.muster.itests.released;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.differ.Baseline;
import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.osgi.Domain;
import aQute.bnd.osgi.Jar;
import aQute.bnd.osgi.Processor;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Diff;
import aQute.bnd.service.diff.Type;
import aQute.bnd.version.Version;
import dev.muster.itests.support.Muster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The public packages, compared with those of each release by bnd's baseline. */
class ReleasedApiTest {
    private static final String CORE = "dev.muster.core";

    /** Its layout has to reach the LabellingSink that a released plug-in makes from it. Compiled plug-ins still run. */
    private static final String GROWN_RECORD = "dev/muster/iof/OutputRequest";

    @TempDir
    Path folder;

    private static List<String> faults(Path built, Path released) throws Exception {
        List<String> faults = new ArrayList<>();
        try (Jar newer = new Jar(built.toFile());
                Jar older = new Jar(released.toFile());
                Processor reporter = new Processor()) {
            for (Baseline.Info info : new Baseline(reporter, new DiffPluginImpl()).baseline(newer, older, null)) {
                // bnd would let a higher version excuse a break, but nothing may break.
                List<String> breaks = breaks(info.packageDiff, "").toList();
                faults.addAll(breaks);
                if (breaks.isEmpty() && info.mismatch) {
                    faults.add(info.packageName + " has changed, and needs @Version " + info.suggestedVersion);
                }
            }
            for (String name :
                    Domain.domain(older.getManifest()).getExportPackage().keySet()) {
                faults.addAll(lostVersions(name.replace("~", ""), newer, older));
            }
        }
        // bnd compares erased types, and a List<String> that became a List<Long> breaks its callers too.
        Map<String, String> now = Signatures.genericTypes(built);
        Signatures.genericTypes(released).forEach((member, type) -> {
            if (!now.getOrDefault(member, type).equals(type)) {
                faults.add(member + " no longer has the type " + type);
            }
        });
        // A record pattern names every component, so keeping the old constructor does not make up for a new one.
        Map<String, List<String>> records = Signatures.recordComponents(built);
        Signatures.recordComponents(released).forEach((name, components) -> {
            if (!name.equals(GROWN_RECORD)
                    && !records.getOrDefault(name, components).equals(components)) {
                faults.add(name + " no longer has just the components " + components);
            }
        });
        return faults;
    }

    private static Stream<String> breaks(Diff diff, String parent) {
        String path = (parent + " " + diff.getName()).strip();
        if (diff.getType() == Type.CONSTANT && diff.getDelta() == Delta.REMOVED) {
            return Stream.of(path + " is no longer the value");
        } else if (diff.getDelta() == Delta.REMOVED || diff.getDelta() == Delta.ADDED) {
            boolean packageIsGone = diff.getType() == Type.PACKAGE && diff.getDelta() == Delta.REMOVED;
            return packageIsGone ? Stream.of(path + " is no longer exported") : Stream.empty();
        }
        List<String> inner = diff.getChildren().stream()
                .flatMap(child -> breaks(child, path))
                .toList();
        if (!inner.isEmpty() || diff.getDelta() != Delta.MAJOR) {
            return inner.stream();
        }
        return Stream.of(path + " is broken by "
                + diff.getChildren().stream()
                        .filter(child -> child.getDelta() == Delta.ADDED || child.getDelta() == Delta.REMOVED)
                        .map(child -> child.getDelta() + " " + child.getName())
                        .toList());
    }

    /** A released plug-in imports [1.0,2) of a package, or [1.0,1.1) if it implements one of its provider types. */
    private static List<String> lostVersions(String name, Jar newer, Jar older) throws Exception {
        List<String> lost = new ArrayList<>();
        List<Version> exported = versions(name, newer);
        for (Version released : versions(name, older)) {
            Version limit = name.equals(CORE) ? released.bumpMinor() : released.bumpMajor();
            if (!exported.isEmpty()
                    && exported.stream().noneMatch(now -> now.compareTo(released) >= 0 && now.compareTo(limit) < 0)) {
                lost.add(name + " must also be exported in [" + released + "," + limit + "), which plug-ins import");
            }
        }
        return lost;
    }

    private static List<Version> versions(String name, Jar jar) throws Exception {
        return Domain.domain(jar.getManifest()).getExportPackage().entrySet().stream()
                .filter(export -> export.getKey().replace("~", "").equals(name))
                .map(export -> new Version(export.getValue().getVersion()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("dev.muster.itests.released.Release#all")
    void thePublicPackagesStayCompatible(Release release) throws Exception {
        Path built = Signatures.ofInstallation(Muster.HOME).write(folder.resolve("built.jar"));
        assertThat(faults(built, release.file("api.jar"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # package | in the source, replace | by | versions | the fault
            ras  | int size();   | int size();                      | 1.0.0       |
            ras  | int size();   |                                  | 2.0.0       | REMOVED size()
            ras  | int size();   | long size();                     | 1.1.0       | REMOVED int
            ras  | int size();   | int size(); void more();         | 1.1.0       | ADDED more()
            ras  | int size();   | int size(); default void m() {}  | 1.0.0       | needs @Version 1.1.0
            ras  | int size();   | int size(); default void m() {}  | 1.1.0       |
            ras  | int size();   | int size();                      | 2.0.0       | must also be exported in [1.0.0,2.0.0)
            ras  | int size();   | int size();                      | 1.0.0;muster=internal | no longer exported
            ras  | void start(); | void start(); void more();       | 1.1.0       |
            ras  | int slots     | int slots, int gpus              | 1.1.0       | REMOVED <init>(int)
            ras  | slots) {}     | slots, int n) { public Host(int s) { this(s, 0); } } | 1.1.0 | components [slots]
            ras  | LIMIT = 1     | LIMIT = 2                        | 1.1.0       | no longer the value
            ras  | List<String>  | List<Long>                       | 1.1.0       | names()
            core | void start(); | void start(); void more();       | 1.1.0 1.0.0 | ADDED more()
            core | void start(); | void start(); default void m() {} | 1.1.0      | must also be exported in [1.0.0,1.1.0)
            core | void start(); | void start(); default void m() {} | 1.1.0 1.0.0 |
            """)
    void breaksAreFoundAndAdditionsPass(String name, String old, String replacement, String versions, String fault)
            throws Exception {
        String source = """
                package dev.muster.%s;
                @org.osgi.annotation.versioning.ProviderType
                public interface Conduit {
                    int LIMIT = 1;
                    void start();
                    java.util.List<String> names();
                    interface Plugin { int size(); }
                    record Host(int slots) {}
                }
                """.formatted(name);
        String changed = source.replace(old, replacement == null ? "" : replacement);
        List<String> faults = faults(sample("new", name, changed, versions), sample("old", name, source, "1.0.0"));
        if (fault == null) {
            assertThat(faults).isEmpty();
        } else {
            assertThat(faults).anyMatch(found -> found.contains(fault));
        }
    }

    private Path sample(String build, String name, String source, String versions) throws Exception {
        Path classes = Files.createDirectory(folder.resolve(build));
        compile(Files.writeString(classes.resolve("Conduit.java"), source), classes);
        List<String> exports = Stream.of(versions.split(" "))
                .map(version -> "dev.muster." + name + ";version=" + version)
                .toList();
        Path bundle = folder.resolve(build + ".jar");
        try (Jar jar = new Jar(classes.toFile())) {
            jar.ensureManifest();
            jar.getManifest().getMainAttributes().putValue("Export-Package", String.join(",", exports));
            jar.write(bundle.toFile());
        }
        return new Signatures().addBundle(bundle).write(folder.resolve(build + "-api.jar"));
    }

    private static void compile(Path source, Path classes) {
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes.toString(), source.toString()))
                .isZero();
    }
}
