package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.pmi.OtherJobs;
import dev.muster.rmaps.Program;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.JobServiceMessages.AskRank;
import dev.muster.runtime.protocol.JobServiceMessages.BroadcastToJobs;
import dev.muster.runtime.protocol.JobServiceMessages.Contributions;
import dev.muster.runtime.protocol.JobServiceMessages.DescribeJob;
import dev.muster.runtime.protocol.JobServiceMessages.FenceJobs;
import dev.muster.runtime.protocol.JobServiceMessages.Lookup;
import dev.muster.runtime.protocol.JobServiceMessages.Publish;
import dev.muster.runtime.protocol.JobServiceMessages.Reply;
import dev.muster.runtime.protocol.JobServiceMessages.SpawnJob;
import dev.muster.runtime.protocol.JobServiceMessages.Unpublish;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The requests that one launch's ranks on one daemon have open with the head. */
final class HeadRequests {
    private final TypedMessenger channel;
    private final Map<Long, Consumer<Reply>> open = new HashMap<>();
    private long nextId;

    HeadRequests(TypedMessenger channel) {
        this.channel = channel;
        channel.listen(Reply.class, (_, reply) -> {
            Consumer<Reply> asker = open.remove(reply.id());
            if (asker != null) {
                asker.accept(reply);
            }
        });
    }

    /** Nobody is answered any more. */
    void close() {
        open.clear();
    }

    OtherJobs of(String protocol, Optional<OtherJobs.Parent> parent) {
        return new OfProtocol(protocol, parent);
    }

    /** Returns the id for a new request. */
    private long expect(Consumer<Reply> done) {
        open.put(nextId, done);
        return nextId++;
    }

    private long expectValue(Consumer<Optional<Bytes>> done) {
        return expect(reply -> done.accept(reply.success() ? Optional.of(reply.body()) : Optional.empty()));
    }

    private <M extends Record> long expect(Class<M> type, Consumer<M> done, Consumer<String> failed) {
        return expect(reply -> {
            if (reply.success()) {
                done.accept(RecordCodec.decode(type, reply.body()));
            } else {
                failed.accept(reply.body().toString());
            }
        });
    }

    private final class OfProtocol implements OtherJobs {
        private final String protocol;
        private final Optional<Parent> parent;

        OfProtocol(String protocol, Optional<Parent> parent) {
            this.protocol = protocol;
            this.parent = parent;
        }

        @Override
        public void spawn(
                int rank, List<Program> programs, Bytes note, Consumer<Namespace> started, Consumer<String> failed) {
            List<ProgramWithKeys> plain = programs.stream()
                    .map(program -> new ProgramWithKeys(program, Map.of()))
                    .toList();
            spawnWithKeys(rank, plain, note, started, failed);
        }

        @Override
        public void spawnWithKeys(
                int rank,
                List<ProgramWithKeys> programs,
                Bytes note,
                Consumer<Namespace> started,
                Consumer<String> failed) {
            channel.sendToHead(new SpawnJob(expect(Namespace.class, started, failed), rank, note, programs));
        }

        @Override
        public Optional<Parent> parent() {
            return parent;
        }

        @Override
        public void describe(String namespace, Consumer<Optional<Namespace>> reply) {
            long id = expect(
                    Namespace.class, found -> reply.accept(Optional.of(found)), _ -> reply.accept(Optional.empty()));
            channel.sendToHead(new DescribeJob(id, namespace));
        }

        @Override
        public void publish(String key, Bytes value, boolean readOnce, Consumer<Boolean> accepted) {
            channel.sendToHead(new Publish(expect(reply -> accepted.accept(reply.success())), key, value, readOnce));
        }

        @Override
        public void lookup(String key, Duration wait, Consumer<Optional<Bytes>> reply) {
            channel.sendToHead(new Lookup(expectValue(reply), key, wait));
        }

        @Override
        public void unpublish(String key, Consumer<Boolean> removed) {
            channel.sendToHead(new Unpublish(expect(reply -> removed.accept(reply.success())), key));
        }

        @Override
        public void fence(
                String series,
                Map<String, Ranges> ranksByNamespace,
                Bytes contribution,
                Consumer<List<Bytes>> done,
                Consumer<String> failed) {
            long id = expect(Contributions.class, result -> done.accept(result.all()), failed);
            channel.sendToHead(new FenceJobs(id, protocol + " " + series, ranksByNamespace, contribution));
        }

        @Override
        public void broadcast(List<String> namespaces, Bytes message) {
            channel.sendToHead(new BroadcastToJobs(namespaces, protocol, message));
        }

        @Override
        public void ask(String namespace, int rank, Bytes question, Consumer<Optional<Bytes>> reply) {
            channel.sendToHead(new AskRank(expectValue(reply), namespace, rank, protocol, question));
        }
    }
}
