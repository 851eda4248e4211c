package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.pmi.OtherJobs;
import dev.muster.routed.shared.TypedMessenger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a daemon asks of the head on behalf of {@link OtherJobs}. Each request gets one {@link Reply} with its id. */
public final class JobServiceMessages {
    private JobServiceMessages() {}

    public record SpawnJob(long id, int rank, Bytes note, List<OtherJobs.ProgramWithKeys> programs) {}

    public record DescribeJob(long id, String namespace) {}

    public record Publish(long id, String key, Bytes value, boolean readOnce) {}

    public record Lookup(long id, String key, Duration patience) {}

    public record Unpublish(long id, String key) {}

    public record FenceJobs(long id, String series, Map<String, Ranges> ranksByNamespace, Bytes contribution) {}

    /** The result of a {@link FenceJobs}. */
    public record Contributions(List<Bytes> all) {}

    public record AskRank(long id, String namespace, int rank, String protocol, Bytes question) {}

    /** The head passes an {@link AskRank} on to the rank's daemon, under an id of its own. */
    public record ForeignQuestion(long id, String protocol, Bytes question) {}

    public record ForeignAnswer(long id, Optional<Bytes> answer) {}

    /** It gets no reply. */
    public record BroadcastToJobs(List<String> namespaces, String protocol, Bytes message) {}

    /** The head passes a {@link BroadcastToJobs} on to all daemons of those jobs. The one that sent it drops it. */
    public record PmiBroadcast(int sender, String protocol, Bytes message) {}

    /** From the head, to the jobs that want their ranks told. The lost ranks may be another job's. */
    public record LossNotice(String namespace, Ranges ranks, int status, Optional<String> lostHost) {}

    /** After a failure the body is the reason, as text. */
    public record Reply(long id, boolean success, Bytes body) {}

    /** Where the head's reply to one request goes. */
    public record Requester(TypedMessenger channel, int daemon, long id) {
        public void succeed(Bytes result) {
            reply(true, result);
        }

        public void fail(String why) {
            reply(false, Bytes.utf8(why));
        }

        public void reply(boolean success, Bytes body) {
            channel.send(daemon, new Reply(id, success, body));
        }
    }
}
