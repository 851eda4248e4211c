package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.OtherJobs;
import dev.muster.rmaps.Program;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** One launch's open errands on one daemon. */
final class Errands {
    private final Channel channel;
    private final Map<Long, BiConsumer<Boolean, Bytes>> open = new HashMap<>();
    private long nextId;

    Errands(Channel channel) {
        this.channel = channel;
        channel.listen(Tags.ERRAND_DONE, (head, message) -> {
            BiConsumer<Boolean, Bytes> asker = open.remove(message.number());
            if (asker != null) {
                asker.accept(message.flag(), message.rest());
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

    private void send(Errand errand, WireWriter arguments, BiConsumer<Boolean, Bytes> done) {
        open.put(nextId, done);
        channel.tellHead(
                Tags.ERRAND, new WireWriter().choice(errand).number(nextId++).rest(arguments.toBytes()));
    }

    private void fetch(Errand errand, WireWriter arguments, Consumer<Optional<Bytes>> reply) {
        send(errand, arguments, (found, body) -> reply.accept(found ? Optional.of(body) : Optional.empty()));
    }

    private <T> void attempt(
            Errand errand,
            WireWriter arguments,
            Function<WireReader, T> read,
            Consumer<T> done,
            Consumer<String> failed) {
        send(errand, arguments, (success, body) -> {
            if (success) {
                done.accept(read.apply(new WireReader(body)));
            } else {
                failed.accept(body.toString());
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
            WireWriter order =
                    new WireWriter().number(rank).bytes(note).list(programs, (out, program) -> program.write(out));
            attempt(Errand.SPAWN, order, Namespace::read, started, failed);
        }

        @Override
        public Optional<Parent> parent() {
            return parent;
        }

        @Override
        public void describe(String namespace, Consumer<Optional<Namespace>> reply) {
            fetch(
                    Errand.DESCRIBE,
                    new WireWriter().text(namespace),
                    found -> reply.accept(found.map(WireReader::new).map(Namespace::read)));
        }

        @Override
        public void publish(String key, Bytes value, boolean readOnce, Consumer<Boolean> accepted) {
            send(
                    Errand.PUBLISH,
                    new WireWriter().text(key).bytes(value).flag(readOnce),
                    (success, _) -> accepted.accept(success));
        }

        @Override
        public void lookup(String key, Duration wait, Consumer<Optional<Bytes>> reply) {
            fetch(Errand.LOOKUP, new WireWriter().text(key).number(wait.toMillis()), reply);
        }

        @Override
        public void unpublish(String key, Consumer<Boolean> removed) {
            send(Errand.UNPUBLISH, new WireWriter().text(key), (success, _) -> removed.accept(success));
        }

        @Override
        public void fence(
                String series,
                Map<String, Ranges> ranksByNamespace,
                Bytes contribution,
                Consumer<List<Bytes>> done,
                Consumer<String> failed) {
            WireWriter arguments = new WireWriter()
                    .text(protocol + " " + series)
                    .list(
                            ranksByNamespace.entrySet(),
                            (out, job) -> job.getValue().write(out.text(job.getKey())))
                    .rest(contribution);
            attempt(Errand.FENCE, arguments, in -> in.list(WireReader::bytes), done, failed);
        }

        @Override
        public void ask(String namespace, int rank, Bytes question, Consumer<Optional<Bytes>> reply) {
            fetch(
                    Errand.ASK,
                    new WireWriter().text(namespace).number(rank).text(protocol).rest(question),
                    reply);
        }
    }
}
