package dev.muster.itests.released;

import java.io.IOException;
import java.lang.classfile.AccessFlags;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.attribute.RuntimeInvisibleAnnotationsAttribute;
import java.lang.module.ModuleDescriptor.Version;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Copies public packages into one bundle, without their code. It uses only the JDK, so that it runs from source. */
public final class Signatures {
    /** It is marked as a provider type, but every plm component has to implement it. */
    static final String IMPLEMENTED_BY_PLUGINS = "dev/muster/core/Conduit";

    private static final String CLIENT_PACKAGE = "dev.muster.client";
    private static final Pattern EXPORT = Pattern.compile("([\\w.]+)((?:[^,\"]|\"[^\"]*\")*)");
    private static final Pattern VERSION = Pattern.compile(";version=\"?([\\w.]+)");

    private record Export(String name, Version version) {}

    private final List<Export> exports = new ArrayList<>();
    private final Map<String, byte[]> classes = new TreeMap<>();

    /** Takes an installation and the jar to write. */
    public static void main(String[] arguments) throws IOException {
        ofInstallation(Path.of(arguments[0])).write(Path.of(arguments[1]));
    }

    /** What authors build against: the bundles, the testkit and the client library. */
    static Signatures ofInstallation(Path home) throws IOException {
        Signatures signatures = new Signatures();
        try (Stream<Path> bundles = Files.list(home.resolve("lib"));
                Stream<Path> testkit = Files.walk(home.resolve("share/muster/maven/dev/muster/muster-testkit"))) {
            for (Path jar : Stream.concat(bundles, testkit).toList()) {
                if (jar.getFileName().toString().matches("dev\\.muster\\..*\\.jar|muster-testkit-.*\\.jar")) {
                    signatures.addBundle(jar);
                }
            }
        }
        signatures.addClient(home.resolve("share/muster/muster-client.jar"));
        return signatures;
    }

    Signatures addBundle(Path bundle) throws IOException {
        try (JarFile jar = new JarFile(bundle.toFile())) {
            Manifest manifest = jar.getManifest();
            String header =
                    manifest == null ? null : manifest.getMainAttributes().getValue("Export-Package");
            for (Matcher export = EXPORT.matcher(header == null ? "" : header); export.find(); ) {
                if (!export.group(2).matches(".*;muster=\"?internal.*")) {
                    Matcher version = VERSION.matcher(export.group(2));
                    addPackage(jar, export.group(1), version.find() ? version.group(1) : "0.0.0");
                }
            }
        }
        return this;
    }

    /** The client jar is no bundle, so its package's annotation gives the version. */
    private void addClient(Path client) throws IOException {
        try (JarFile jar = new JarFile(client.toFile())) {
            AnnotationValue version = read(
                            jar, jar.getJarEntry(CLIENT_PACKAGE.replace('.', '/') + "/package-info.class"))
                    .findAttribute(Attributes.runtimeInvisibleAnnotations())
                    .orElseThrow()
                    .annotations()
                    .stream()
                    .filter(annotation -> annotation.className().stringValue().endsWith("/Version;"))
                    .findAny()
                    .orElseThrow()
                    .elements()
                    .getFirst()
                    .value();
            addPackage(jar, CLIENT_PACKAGE, ((AnnotationValue.OfString) version).stringValue());
        }
    }

    private void addPackage(JarFile jar, String name, String version) throws IOException {
        exports.add(new Export(name, Version.parse(version)));
        for (JarEntry entry : jar.stream().toList()) {
            // Anonymous classes have a number for a name, and are no part of any signature.
            if (entry.getName().matches(name.replace('.', '/') + "/(\\w|\\$\\D)+\\.class")) {
                classes.put(entry.getName(), withoutCode(read(jar, entry)));
            }
        }
    }

    /** The generic type of each method that others can call, by its class, name and erased type. */
    static Map<String, String> genericTypes(Path file) throws IOException {
        Map<String, String> types = new TreeMap<>();
        for (ClassModel type : visibleClasses(file)) {
            for (MethodModel method : type.methods()) {
                if (isVisible(method.flags())) {
                    method.findAttribute(Attributes.signature())
                            .ifPresent(generic -> types.put(
                                    type.thisClass().asInternalName() + " " + method.methodName() + method.methodType(),
                                    generic.signature().stringValue()));
                }
            }
        }
        return types;
    }

    /** The names of the components of each record that others can use, by its class. */
    static Map<String, List<String>> recordComponents(Path file) throws IOException {
        Map<String, List<String>> records = new TreeMap<>();
        for (ClassModel type : visibleClasses(file)) {
            type.findAttribute(Attributes.record())
                    .ifPresent(attribute -> records.put(
                            type.thisClass().asInternalName(),
                            attribute.components().stream()
                                    .map(component -> component.name().stringValue())
                                    .toList()));
        }
        return records;
    }

    private static List<ClassModel> visibleClasses(Path file) throws IOException {
        List<ClassModel> types = new ArrayList<>();
        try (JarFile jar = new JarFile(file.toFile())) {
            for (JarEntry entry : jar.stream().toList()) {
                if (entry.getName().endsWith(".class")) {
                    types.add(read(jar, entry));
                }
            }
        }
        types.removeIf(type -> !isVisible(type.flags()));
        return types;
    }

    private static boolean isVisible(AccessFlags flags) {
        return (flags.flagsMask() & (ClassFile.ACC_PUBLIC | ClassFile.ACC_PROTECTED)) != 0;
    }

    private static ClassModel read(JarFile jar, JarEntry entry) throws IOException {
        return ClassFile.of().parse(jar.getInputStream(entry).readAllBytes());
    }

    private static byte[] withoutCode(ClassModel type) {
        boolean consumerType = type.thisClass().asInternalName().equals(IMPLEMENTED_BY_PLUGINS);
        ClassTransform transform = ClassTransform.transformingMethods(
                        MethodTransform.dropping(part -> part instanceof CodeModel))
                .andThen(ClassTransform.dropping(
                        part -> consumerType && part instanceof RuntimeInvisibleAnnotationsAttribute));
        return ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL).transformClass(type, transform);
    }

    /** A package that is exported under several versions has its highest first, which is the one that bnd compares. */
    Path write(Path file) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Bundle-ManifestVersion", "2");
        manifest.getMainAttributes().putValue("Bundle-SymbolicName", "dev.muster.api");
        manifest.getMainAttributes().putValue("Bundle-Version", "1.0.0");
        String header = exports.stream()
                .sorted(Comparator.comparing(Export::name).thenComparing(Export::version, Comparator.reverseOrder()))
                .map(export -> export.name() + ";version=" + export.version())
                .collect(Collectors.joining(","));
        manifest.getMainAttributes().putValue("Export-Package", header);
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            for (Map.Entry<String, byte[]> type : classes.entrySet()) {
                out.putNextEntry(new JarEntry(type.getKey()));
                out.write(type.getValue());
            }
        }
        return file;
    }
}
