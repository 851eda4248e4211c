package dev.muster.itests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Programs that use the client library. */
public final class JavaRanks {
    private static final Path LIBRARY = Muster.HOME.resolve("share/muster/muster-client.jar");

    private JavaRanks() {}

    /** Compiles the Ring example, and any other sources, into the folder. */
    public static void compile(Path folder, Path... sources) {
        Stream<Object> arguments = Stream.concat(
                Stream.<Object>of(
                        "-proc:none",
                        "-cp",
                        LIBRARY,
                        "-d",
                        folder,
                        Muster.ROOT.resolve("distribution/examples/java/Ring.java")),
                Stream.of(sources));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, arguments.map(Object::toString).toArray(String[]::new)))
                .isZero();
    }

    /** In its scripts, {@code $JAVA Ring} runs a class from the folder. */
    public static Muster in(Muster muster, Path folder) {
        return muster.in(folder)
                .env(
                        "JAVA",
                        System.getProperty("java.home")
                                + "/bin/java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -cp " + LIBRARY
                                + ":" + folder);
    }
}
