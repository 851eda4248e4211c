package dev.muster.pmi.pmix.server;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.abi.Value;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** PMIx's publish, lookup and unpublish for one job. Its methods may be called on any thread, and reply on the loop. */
public final class Names {
    private static final Duration RETRY_PAUSE = Duration.ofMillis(100);
    private static final int MAX_RETRIES = 6000;

    /** A {@code pmix_pdata_t}. */
    public record Entry(String key, Proc publisher, Value value) {}

    private final Loop loop;
    private final PmiHost host;
    private final PendingReplies replies;
    /** The rank that published each of this node's lasting names. */
    private final Map<String, Integer> publishers = new HashMap<>();

    Names(Loop loop, PmiHost host, PendingReplies replies) {
        this.loop = loop;
        this.host = host;
        this.replies = replies;
    }

    /** The reply is a status. */
    public void publish(
            int rank, Map<String, Value> data, boolean ownJobOnly, boolean readOnce, Consumer<Integer> reply) {
        replies.run(
                reply,
                Library.UNREACHABLE,
                answer -> PendingReplies.<Map.Entry<String, Value>, Boolean>forAll(
                        data.entrySet(),
                        (entry, done) -> {
                            String name = nameOf(entry.getKey(), ownJobOnly);
                            WireWriter out = new WireWriter()
                                    .text(host.namespace().name())
                                    .number(rank);
                            entry.getValue().write(out);
                            if (readOnce) {
                                handOver(name, out.toBytes(), MAX_RETRIES, done);
                            } else {
                                keep(rank, name, out.toBytes(), done);
                            }
                        },
                        accepted -> answer.accept(accepted.contains(false) ? Library.EXISTS : Library.SUCCESS)));
    }

    /** The reply has the entries that were found. */
    public void lookup(List<String> keys, boolean ownJobOnly, Duration wait, Consumer<List<Entry>> reply) {
        replies.run(
                reply,
                List.of(),
                answer -> PendingReplies.<String, Optional<Entry>>forAll(
                        keys,
                        (key, done) -> host.others()
                                .lookup(
                                        nameOf(key, ownJobOnly),
                                        wait,
                                        found -> done.accept(found.map(bytes -> decode(key, bytes)))),
                        found -> answer.accept(
                                found.stream().flatMap(Optional::stream).toList())));
    }

    /** With no keys, it removes all that the rank has published. The reply is a status. */
    public void unpublish(int rank, List<String> keys, boolean ownJobOnly, Consumer<Integer> reply) {
        replies.run(reply, Library.UNREACHABLE, answer -> {
            List<String> names = keys.isEmpty()
                    ? publishers.entrySet().stream()
                            .filter(entry -> entry.getValue() == rank)
                            .map(Map.Entry::getKey)
                            .toList()
                    : keys.stream().map(key -> nameOf(key, ownJobOnly)).toList();
            names.forEach(publishers::remove);
            PendingReplies.<String, Boolean>forAll(
                    names,
                    host.others()::unpublish,
                    removed -> answer.accept(
                            !keys.isEmpty() && removed.contains(false) ? Library.NOT_FOUND : Library.SUCCESS));
        });
    }

    private void keep(int rank, String name, Bytes value, Consumer<Boolean> done) {
        host.others().publish(name, value, false, accepted -> {
            if (accepted) {
                publishers.put(name, rank);
            }
            done.accept(accepted);
        });
    }

    /** All who connect to one port of Open MPI publish under the same key, so each waits until the one before is read. */
    private void handOver(String name, Bytes value, int retries, Consumer<Boolean> done) {
        if (replies.isClosed()) {
            return;
        }
        host.others().publish(name, value, true, accepted -> {
            if (accepted || retries == 0) {
                done.accept(accepted);
            } else {
                loop.after(RETRY_PAUSE, () -> handOver(name, value, retries - 1, done));
            }
        });
    }

    /** Other protocols share the directory, and could not read these values. */
    private String nameOf(String key, boolean ownJobOnly) {
        return "pmix " + (ownJobOnly ? host.namespace().name() : "") + " " + key;
    }

    private static Entry decode(String key, Bytes published) {
        WireReader in = new WireReader(published);
        return new Entry(key, new Proc(in.text(), in.integer()), Value.read(in));
    }
}
