package dev.muster.itests.support;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** One of the installation's example projects, built as its author would: by Maven, outside the reactor. */
public final class ExampleProject {
    /** Tests run in several JVMs at once. */
    private static final Path WORK = Muster.ROOT.resolve(
            "itests/target/example-" + ProcessHandle.current().pid());

    private static final Path REPOSITORY = WORK.resolve("repository");
    private static final Path BUILT = Muster.ROOT.resolve("itests/target/examples");
    private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
    private static boolean prepared;

    private ExampleProject() {}

    /** Returns the bundle of a name such as "rmaps-racks". The first JVM that asks for it builds and tests a copy. */
    public static synchronized Path jar(String name) {
        Path jar = BUILT.resolve(name + ".jar");
        try (FileChannel lock =
                FileChannel.open(Files.createDirectories(BUILT).resolve(name + ".lock"), CREATE, WRITE)) {
            lock.lock();
            if (!isCurrent(jar)) {
                Files.move(build(name), jar, StandardCopyOption.ATOMIC_MOVE);
            }
            return jar;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isCurrent(Path jar) {
        return jar.toFile().lastModified()
                > Muster.HOME.resolve("lib/classpath").toFile().lastModified();
    }

    private static Path build(String name) throws IOException {
        if (!prepared) {
            prepared = true;
            Run.toEnd("rm", "-rf", WORK.toString()).success();
            linkAllButMuster(Files.createDirectories(REPOSITORY));
        }
        Path project = WORK.resolve(name);
        Run.toEnd("cp", "-r", Muster.HOME + "/share/muster/examples/" + name, project.toString())
                .success();
        // The project's own .mvn, so that Maven does not find the reactor's further up.
        Files.createDirectory(project.resolve(".mvn"));
        ProcessBuilder maven = new ProcessBuilder(
                        "mvn",
                        "-B",
                        "-ntp",
                        "-Dmuster.home=" + Muster.HOME,
                        "-Dmaven.repo.local=" + REPOSITORY,
                        "-DargLine=" + QUICK_JVM,
                        "package")
                .directory(project.toFile());
        maven.environment().put("JAVA_HOME", System.getProperty("java.home"));
        maven.environment().merge("MAVEN_OPTS", QUICK_JVM, (theirs, ours) -> theirs + " " + ours);
        maven.environment().remove("MAVEN_PROJECTBASEDIR");
        try (Run run = new Run(maven)) {
            Run.Result result = run.finish();
            assertThat(result.status()).as(result.toString()).isZero();
            assertThat(result.toString()).containsPattern("Tests run: [1-9]\\d*, Failures: 0, Errors: 0, Skipped: 0");
        }
        return project.resolve("target/" + name + ".jar");
    }

    /** Links to all that Maven has fetched, except dev.muster, which must come from the installation. */
    private static void linkAllButMuster(Path repository) throws IOException {
        for (File group : new File(System.getProperty("localRepository")).listFiles()) {
            if (!group.getName().equals("dev")) {
                Files.createSymbolicLink(repository.resolve(group.getName()), group.toPath());
            }
        }
    }
}
