package dev.muster.server.dvm;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.OfferJob;
import dev.muster.posix.process.InheritedState;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.server.job.JobOrigin;
import dev.muster.server.job.ParsedJob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job that goes back to its client if the DVM refuses it, or would not run it as its user expects. */
final class JobOffer {
    private final DvmServer server;
    private final ClientProcess client;
    private final OfferJob offer;
    private RequestParser.@Nullable OfferedLine line;

    JobOffer(DvmServer server, ClientProcess client, OfferJob offer) {
        this.server = server;
        this.client = client;
        this.offer = offer;
    }

    /** Returns the job, or refuses. */
    ParsedJob read(RequestParser parser, JobOrigin origin) {
        line = parser.offered(offer, origin);
        if (!line.named()) {
            // A rank is bound to a part of the DVM's CPUs, which says nothing of the jobs that it starts.
            boolean inRank = origin.environment().bytes("MUSTER_JOB") != null;
            List<String> differences = new InheritedState(client.process()).differencesFrom(server.ownState(), !inRank);
            if (!differences.isEmpty()) {
                throw new Refusal(
                        "the ranks would inherit the DVM's " + String.join(" and ", differences) + ", and not yours",
                        "Start the DVM in the same way as the job.");
            }
        }
        return line.job();
    }

    /** Refuses for what shows only when the whole job is known, which for a restart is after its snapshot has been read. */
    void check(JobOrder order) {
        if (offer.minimal() && order.request().terminalRank() != LaunchSpec.NO_RANK) {
            throw new Refusal("this client cannot lend its terminal", "Use the Java client.");
        }
        if (!requireNonNull(line).named()) {
            server.head().pool().requireNamedHosts(order);
        }
    }

    List<String> warnings() {
        return requireNonNull(line).warnings();
    }
}
