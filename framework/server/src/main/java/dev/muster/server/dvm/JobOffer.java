package dev.muster.server.dvm;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.OfferJob;
import dev.muster.posix.process.InheritedState;
import dev.muster.posix.process.Limit;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.server.job.JobOrigin;
import dev.muster.server.job.ParsedJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
            List<String> differences = differences(origin);
            if (!differences.isEmpty()) {
                throw new Refusal(InheritedState.explain(differences), "Start the DVM in the same way as the job.");
            }
        }
        return line.job();
    }

    /** Names what a plain run would take from the client's process, and the DVM cannot. */
    private List<String> differences(JobOrigin origin) {
        List<String> names = new ArrayList<>(
                new InheritedState(client.process(), origin.environment()).differencesFrom(server.ownState()));
        for (Limit limit : Limit.values()) {
            if (origin.caller().softLimit(limit) > limit.hard()) {
                names.add(
                        "hard limit on " + limit.name().toLowerCase(Locale.ROOT).replace('_', ' '));
            }
        }
        return names;
    }

    /** Refuses for what shows only when the whole job is known, which for a restart is after its snapshot has been read. */
    void check(JobOrder order) {
        if (offer.minimal() && order.request().terminalRank() != LaunchSpec.NO_RANK) {
            throw new Refusal("this client cannot lend its terminal", "Use the Java client.");
        }
        if (isImplied()) {
            server.head().pool().requireNamedHosts(order);
        }
    }

    /** Whether {@code MUSTER_DVM} has sent the job, and no option. */
    boolean isImplied() {
        return !requireNonNull(line).named();
    }

    List<String> warnings() {
        return requireNonNull(line).warnings();
    }
}
