package dev.muster.itests.osgi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.FileResource;
import aQute.bnd.osgi.Jar;
import dev.muster.itests.support.Muster;
import dev.muster.posix.child.ScratchFolders;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/** Builds a bundle as a third party would: compiled against the API jars alone, and wrapped by bnd with its defaults. */
public final class PluginBuilder {
    private static final Pattern PUBLIC_TYPE = Pattern.compile("public (?:final )?(?:class|interface|record) (\\w+)");

    private final String symbolicName;
    private final List<String> sources = new ArrayList<>();
    private final List<Path> classPath = new ArrayList<>();
    private final List<Path> embedded = new ArrayList<>();
    private final Properties instructions = new Properties();

    public PluginBuilder(String symbolicName) {
        this.symbolicName = symbolicName;
        InstalledBundle.all().stream().filter(InstalledBundle::isApi).forEach(api -> classPath.add(api.jar()));
        classPath.add(InstalledBundle.library("slf4j.api.jar"));
    }

    /** Adds the text of a Java file that has one public type. */
    public PluginBuilder source(String text) {
        sources.add(text);
        return this;
    }

    /** Compiles against one more jar, which is not copied into the bundle. */
    public PluginBuilder against(Path jar) {
        classPath.add(jar);
        return this;
    }

    /** Compiles against a jar, and puts it into the bundle as a private library. */
    public PluginBuilder embed(Path jar) {
        embedded.add(jar);
        return against(jar);
    }

    /** Adds a line of a bnd file, such as {@code Export-Package}. */
    public PluginBuilder instruction(String name, String value) {
        instructions.setProperty(name, value);
        return this;
    }

    /** Writes {@code SYMBOLIC_NAME.jar} into the folder, which is made if need be, and returns it. */
    public Path buildInto(Path folder) throws Exception {
        Path work = Files.createTempDirectory(Muster.ROOT.resolve("itests/target"), "plugin");
        try (Builder bnd = new Builder()) {
            bnd.addProperties(instructions);
            bnd.setBundleSymbolicName(symbolicName);
            bnd.setJar(new Jar(compile(work).toFile()));
            for (Path jar : classPath) {
                bnd.addClasspath(jar.toFile());
            }
            Jar bundle = bnd.getJar();
            StringJoiner inside = new StringJoiner(",").add(".");
            for (Path library : embedded) {
                String name = "lib/" + library.getFileName();
                bundle.putResource(name, new FileResource(library));
                inside.add(name);
            }
            bnd.setProperty("Bundle-ClassPath", inside.toString());
            bundle.setManifest(bnd.calcManifest());
            assertThat(bnd.getErrors()).as("bnd's errors").isEmpty();
            Path jar = Files.createDirectories(folder).resolve(symbolicName + ".jar");
            bundle.write(jar.toFile());
            return jar;
        } finally {
            ScratchFolders.remove(work.toFile());
        }
    }

    private Path compile(Path work) throws IOException {
        Path classes = work.resolve("classes");
        String path = classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
        List<String> arguments = new ArrayList<>(List.of("-d", classes.toString(), "-cp", path));
        for (String source : sources) {
            String type = PUBLIC_TYPE
                    .matcher(source)
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1);
            arguments.add(
                    Files.writeString(work.resolve(type + ".java"), source).toString());
        }
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, said, said, arguments.toArray(String[]::new));
        assertThat(status).as("javac said: %s", said.toString(UTF_8)).isZero();
        return classes;
    }
}
