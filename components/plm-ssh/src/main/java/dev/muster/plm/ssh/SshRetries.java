package dev.muster.plm.ssh;

import dev.muster.core.Node;
import dev.muster.plm.RetryRule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Tries a login again that a busy server dropped, or whose name may yet resolve. */
final class SshRetries implements RetryRule {
    static final String UNRESOLVED = "resolve hostname";

    /** What ssh says when the server hangs up before its version line, as under MaxStartups. It varies with the release. */
    private static final List<String> DROPPED =
            List.of("exchange_identification: ", "Connection closed by ", "Connection reset by ", "banner exchange: ");

    /** After a failure at or behind a jump host, ssh says the same. The cause then comes first, and is one of these. */
    private static final List<String> LASTING = List.of(
            "denied",
            "Host key",
            "host key",
            UNRESOLVED,
            "open failed",
            "forwarding failed",
            "Connection refused",
            "No route to host",
            "is unreachable",
            "timed out",
            "not found",
            "No such file",
            "not known",
            "Received disconnect",
            "Unable to negotiate",
            "invalid format",
            "has expired");

    private static final long FIRST_PAUSE_MS = 200;
    private static final long LONGEST_PAUSE_MS = 3000;

    /** It counts only where the deadline is minutes away, or off. */
    private static final int MOST_ATTEMPTS = 100;

    private final Node node;
    private final int connectionAttempts;

    SshRetries(Node node, int connectionAttempts) {
        this.node = node;
        this.connectionAttempts = connectionAttempts;
    }

    @Override
    public Optional<Duration> pause(int failures, String how) {
        if (how.contains(UNRESOLVED) && failures < connectionAttempts) {
            // ssh itself repeats only the connection, and gives up on a name at once.
            return Optional.of(Duration.ofSeconds(1));
        }
        if (failures >= MOST_ATTEMPTS
                || !how.contains("status 255")
                || DROPPED.stream().noneMatch(how::contains)
                || LASTING.stream().anyMatch(how::contains)) {
            return Optional.empty();
        }
        // Those dropped together must not come back together.
        long longestMs = Math.min(FIRST_PAUSE_MS << Math.min(failures - 1, 8), LONGEST_PAUSE_MS);
        int share = Byte.toUnsignedInt(node.random(1).toArray()[0]);
        return Optional.of(Duration.ofMillis(longestMs / 4 + longestMs * 3 / 4 * share / 255));
    }
}
