package dev.muster.itests.released;

import dev.muster.itests.support.JavaRanks;
import dev.muster.itests.support.Muster;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A folder to work in, and the Java programs that the probes and the stored snapshots run. */
abstract class ReleaseFixture {
    static final Release FIRST = new Release(Release.TOOLS.resolve("records/0.1.0"));

    @TempDir
    static Path classes;

    @TempDir
    Path folder;

    @BeforeAll
    static void compilePrograms() {
        JavaRanks.compile(
                classes,
                Release.list(Release.TOOLS.resolve("programs")).stream()
                        .filter(file -> file.toString().endsWith(".java"))
                        .toArray(Path[]::new));
    }

    Muster muster(Release release) {
        Muster muster = JavaRanks.in(Muster.local(), classes).in(folder);
        String java = muster.variables().get("JAVA");
        String releasedJava = java.substring(0, java.indexOf("-cp ")) + "-cp " + release.file("muster-client.jar");
        return muster.env("RELEASED_JAVA", releasedJava + ":" + classes)
                .env("TOOLS", Release.TOOLS)
                .env("RECORD", release.folder());
    }
}
