package dev.muster.itests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The installation's example, {@code rmaps racks}, built as its author would: by Maven, outside the reactor. */
public final class ExampleProject {
    /** Tests run in several JVMs at once. */
    private static final Path WORK = Muster.ROOT.resolve(
            "itests/target/example-" + ProcessHandle.current().pid());

    private static Path jar;

    private ExampleProject() {}

    /** Builds and tests a copy at the first call. */
    public static synchronized Path jar() {
        if (jar == null) {
            try {
                jar = build();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return jar;
    }

    private static Path build() throws IOException {
        Run.toEnd("rm", "-rf", WORK.toString()).success();
        Path project = Files.createDirectories(WORK).resolve("rmaps-racks");
        Run.toEnd("cp", "-r", Muster.HOME + "/share/muster/examples/rmaps-racks", project.toString())
                .success();
        // The project's own .mvn, so that Maven does not find the reactor's further up.
        Files.createDirectory(project.resolve(".mvn"));
        ProcessBuilder maven = new ProcessBuilder(
                        "mvn",
                        "-B",
                        "-ntp",
                        "-Dmuster.home=" + Muster.HOME,
                        "-Dmaven.repo.local=" + localRepositoryWithoutMuster(),
                        "-DargLine=-XX:TieredStopAtLevel=1",
                        "package")
                .directory(project.toFile());
        maven.environment().put("JAVA_HOME", System.getProperty("java.home"));
        maven.environment().merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (theirs, ours) -> theirs + " " + ours);
        maven.environment().remove("MAVEN_PROJECTBASEDIR");
        try (Run run = new Run(maven)) {
            Run.Result result = run.finish();
            assertThat(result.status()).as(result.toString()).isZero();
        }
        assertThat(project.resolve("target/surefire-reports/TEST-org.example.racks.RacksRmapsTest.xml"))
                .content()
                .contains("placesEachRankOnceWithinTheLimitsOrRefuses");
        return project.resolve("target/rmaps-racks.jar");
    }

    /** Links to all that Maven has fetched, except dev.muster, which must come from the installation. */
    private static Path localRepositoryWithoutMuster() throws IOException {
        Path repository = Files.createDirectory(WORK.resolve("repository"));
        for (File group : new File(System.getProperty("localRepository")).listFiles()) {
            if (!group.getName().equals("dev")) {
                Files.createSymbolicLink(repository.resolve(group.getName()), group.toPath());
            }
        }
        return repository;
    }
}
