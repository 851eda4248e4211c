package dev.muster.ess.daemon;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.ess.Ess;
import dev.muster.ess.JavaRankProtocol;
import dev.muster.ess.LauncherVariables;
import dev.muster.ess.Membership;
import java.util.Optional;

/**
 * A rank that {@code muster run} started. A daemon takes other launchers' rank variables away, so where they are set as
 * well, that launcher ran inside the rank and goes first.
 */
@Provides(framework = Ess.FRAMEWORK, name = "daemon", priority = 10, variable = DaemonEss.RANK)
public final class DaemonEss implements Ess {
    static final String RANK = "MUSTER_RANK";

    @Override
    public Optional<String> declines(Node node) {
        return new LauncherVariables(node.environment()).has(RANK)
                ? Optional.empty()
                : Optional.of(RANK + " is not set");
    }

    @Override
    public Membership open(Node node) {
        LauncherVariables variables = new LauncherVariables(node.environment());
        int rank = variables.number(RANK, 0, Integer.MAX_VALUE, "this process's rank");
        int epoch = variables.has("MUSTER_EPOCH")
                ? variables.number("MUSTER_EPOCH", 0, Integer.MAX_VALUE, "this rank's epoch")
                : 0;
        String socket = variables
                .optional(JavaRankProtocol.VARIABLE)
                .orElseThrow(() -> new Refusal(
                        RANK + " is set and " + JavaRankProtocol.VARIABLE
                                + " is not, so this rank cannot find its daemon",
                        "Allow the pmi component 'java' (--mca pmi), or set MUSTER_MCA_ess=singleton to run alone."));
        if (!socket.startsWith("/")) {
            throw new Refusal(
                    "the daemon has no socket for Java ranks: " + socket,
                    "Set TMPDIR to a local folder that you can write to.");
        }
        DaemonLink link = new DaemonLink(socket, "the daemon on " + node.hostName());
        try {
            return new DaemonMembership(link, rank, epoch);
        } catch (RuntimeException e) {
            link.close();
            throw e;
        }
    }
}
