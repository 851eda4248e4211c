package dev.muster.itests.support;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** What a test needs of the machine. Without it the test is skipped, or with {@code CI=true} fails. */
public final class Needs {
    public static final Path PEERS =
            Path.of(System.getenv().getOrDefault("PEERS", System.getProperty("user.home") + "/.cache/muster-peers"));

    static {
        // setup-peers holds this lock while it installs, which .ci/run lets it do beside the build.
        if (Files.isDirectory(PEERS)) {
            Run.toEnd("flock", "--shared", PEERS.toString(), "true").success();
        }
    }

    private Needs() {}

    public static void that(boolean met, String what) {
        String reason = "needs " + what + "; see .ci/run";
        if (!met && "true".equals(System.getenv("CI"))) {
            throw new AssertionError(reason);
        }
        Assumptions.assumeTrue(met, reason);
    }

    public static void root() {
        that(System.getProperty("user.name").equals("root"), "root");
    }

    public static String file(String path) {
        that(Files.exists(Path.of(path)), path);
        return path;
    }

    /** Something that itests/tools/setup-peers installs. */
    public static String peer(String path) {
        return file(PEERS.resolve(path).toString());
    }
}
