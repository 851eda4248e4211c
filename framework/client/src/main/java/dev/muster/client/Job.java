package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.rmcast.shared.Chaining;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * This rank's part in its job. Every method is safe from several threads. A call that needs a rank which is gone throws
 * {@link RankGoneException}, and any call after the loss of the daemon or {@link #close} a {@link MusterException}.
 */
public final class Job implements AutoCloseable {
    /** In place of a sender's rank. */
    public static final int ANY = -1;

    /** The limit of one message, of one contribution to an allgather, and of all that a rank puts: 512 MiB. */
    public static final int MAX_MESSAGE_BYTES = 512 << 20;

    /** Takes the messages of a {@link Subscription}. It may block, and call the job. If it throws, it gets no more. */
    @FunctionalInterface
    @ConsumerType
    public interface Handler {
        void handle(Message message) throws Exception;
    }

    private static final Executor APART = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("muster-futures").daemon().factory());

    private final Session session;
    private final Namespace namespace;
    private final KeyValueStore store;
    private final AtomicBoolean closed = new AtomicBoolean();

    Job(Session session) {
        this.session = session;
        namespace = session.namespace;
        store = new KeyValueStore(session.rank());
    }

    public int rank() {
        return session.rank();
    }

    public int size() {
        return namespace.size();
    }

    /** This rank's position among those of its node. */
    public int localRank() {
        return Arrays.binarySearch(namespace.map().ranksOn(namespace.map().nodeOf(rank())), rank());
    }

    /** Which of the job's programs this rank runs, from 0. */
    public int programNumber() {
        return namespace.programOf(rank());
    }

    /** How often this rank has been started before. */
    public int epoch() {
        return session.node.self().epoch();
    }

    /** The names of the hosts that run ranks. */
    public List<String> nodes() {
        return List.copyOf(namespace.nodes());
    }

    public String nodeOf(int rank) {
        return namespace.hostOf(checked(rank));
    }

    /** Returns the node's ranks, ascending: none if it is not among the {@link #nodes}. */
    public List<Integer> ranksOn(String node) {
        return Arrays.stream(namespace.map().ranksOn(namespace.nodes().indexOf(node)))
                .boxed()
                .toList();
    }

    /** Sets a value of this rank, which others can get after the next fence with it. */
    public void put(String key, byte[] value) {
        store.put(requireNonNull(key), Bytes.wrap(value.clone()));
    }

    /** Returns what the rank had put by its last fence with this one. It never waits. */
    public Optional<byte[]> get(int rank, String key) {
        return store.get(checked(rank), key);
    }

    /** Waits for all ranks, and exchanges what they have put. */
    public void fence() throws InterruptedException {
        fence(Ranges.below(size()));
    }

    /** A fence among some ranks, of which this is one. */
    public void fence(Collection<Integer> ranks) throws InterruptedException {
        fence(team(ranks));
    }

    public void barrier() throws InterruptedException {
        gather(Teams.Kind.BARRIER, Ranges.below(size()), new byte[0]);
    }

    /** A barrier among some ranks, of which this is one. */
    public void barrier(Collection<Integer> ranks) throws InterruptedException {
        gather(Teams.Kind.BARRIER, team(ranks), new byte[0]);
    }

    /** Returns what each rank gave, by rank. */
    public List<byte[]> allgather(byte[] contribution) throws InterruptedException {
        return gather(Teams.Kind.ALLGATHER, Ranges.below(size()), contribution);
    }

    /** Returns what each of these ranks gave, the lowest rank first. This rank is one of them. */
    public List<byte[]> allgather(Collection<Integer> ranks, byte[] contribution) throws InterruptedException {
        return gather(Teams.Kind.ALLGATHER, team(ranks), contribution);
    }

    /**
     * Returns when the array may be reused, which needs room at the receiver but no call of {@link #receive}. If it throws
     * on an interrupt, it has sent nothing.
     */
    public void send(int to, int tag, byte[] data) throws InterruptedException {
        Call.checkInterrupt();
        TaggedSender.Parcel parcel = post(to, tag, data, to != rank() && data.length >= TaggedSender.LEND_FROM_BYTES);
        parcel.sent.await(session.loop, () -> session.outbox.withdraw(parcel));
    }

    /** Never waits. It sends a copy, which this rank holds until the receiver has room; then the future completes. */
    public CompletableFuture<Void> sendAsync(int to, int tag, byte[] data) {
        Call<Boolean> sent = post(to, tag, data, false).sent;
        CompletableFuture<Void> future = new CompletableFuture<>();
        Executor where = sent.isSettled() ? Runnable::run : APART;
        sent.whenSettled((_, problem) -> where.execute(() -> settle(future, problem)));
        return future;
    }

    /** Waits for the next message with the tag from a rank, or from {@link #ANY}. */
    public Message receive(int from, int tag) throws InterruptedException {
        return await(from, tag, null).orElseThrow();
    }

    /** Returns nothing if no message comes in time. */
    public Optional<Message> receive(int from, int tag, Duration timeout) throws InterruptedException {
        return await(from, tag, requireNonNull(timeout));
    }

    /** Hands each such message to the handler. A job's handlers run one at a time, on a thread of their own. */
    public Subscription onMessage(int from, int tag, Handler handler) {
        StandingHandler standing =
                new StandingHandler(session, checkedSender(from), checkedTag(tag), requireNonNull(handler));
        session.loop.post(standing::awaitNext);
        return standing;
    }

    /**
     * Opens a multicast channel, from 0 to 65535, or returns the one that is open. No message that another rank sends
     * after this has returned is missed.
     */
    public Channel channel(int number) throws InterruptedException {
        Call.checkInterrupt();
        Channel candidate = new Channel(session, number);
        Call<Channel> opened = new Call<>();
        session.loop.post(() -> session.multicast.open(candidate, opened));
        return opened.await();
    }

    /** For sending on a channel without receiving from it. */
    public ChannelSender sender(int channel) {
        return new ChannelSender(session, channel);
    }

    /** Opens this program's input channel: by default the output of the program before it. */
    public Channel input() throws InterruptedException {
        return channel(Chaining.input(session.node, programNumber()));
    }

    /** For sending on this program's output channel: by default the input of the program after it. */
    public ChannelSender output() {
        return sender(Chaining.output(session.node, programNumber()));
    }

    /**
     * Ends every rank of the job, this one too, without shutdown hooks. It does not return.
     *
     * @param status the job's exit status, from 0 to 255
     */
    public void abort(int status, String message) {
        if (status < 0 || status > 255) {
            throw new IllegalArgumentException("an exit status is from 0 to 255, not " + status);
        }
        session.aborts.abort(status, requireNonNull(message));
    }

    /** Delivers what was sent, drops what was not received, and tells the others. They need not close at the same time. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            session.close();
            session.multicast.requireDelivered();
        }
    }

    /** What depends on a user's future may block, and so must not run on the loop. */
    static void settleApart(CompletableFuture<Void> future, @Nullable Throwable problem) {
        APART.execute(() -> settle(future, problem));
    }

    Session session() {
        return session;
    }

    static void requireWithinLimit(String what, long bytes, long limit) {
        if (bytes > limit) {
            throw new IllegalArgumentException(what + " is " + bytes + " bytes, over the limit of " + limit);
        }
    }

    private static void settle(CompletableFuture<Void> future, @Nullable Throwable problem) {
        if (problem == null) {
            future.complete(null);
        } else {
            future.completeExceptionally(problem);
        }
    }

    private TaggedSender.Parcel post(int to, int tag, byte[] data, boolean lent) {
        requireWithinLimit("the message", data.length, MAX_MESSAGE_BYTES);
        TaggedSender.Parcel parcel =
                new TaggedSender.Parcel(checked(to), checkedTag(tag), Bytes.wrap(lent ? data : data.clone()), lent);
        session.loop.post(() -> session.outbox.send(parcel));
        return parcel;
    }

    private Optional<Message> await(int from, int tag, @Nullable Duration timeout) throws InterruptedException {
        Call.checkInterrupt();
        TaggedReceiver.Wanted wanted = new TaggedReceiver.Wanted(checkedSender(from), checkedTag(tag));
        session.loop.post(() -> session.inbox.receive(wanted, timeout));
        return wanted.call.await(session.loop, () -> session.inbox.expire(wanted));
    }

    private void fence(Ranges members) throws InterruptedException {
        Call.checkInterrupt();
        Call<List<Bytes>> call = new Call<>();
        Call<Boolean> stored = new Call<>();
        // On the loop, so that fences take effect in order, and even if their callers are interrupted.
        call.whenSettled((contributions, problem) -> {
            if (contributions != null) {
                store.take(members, contributions);
                stored.succeed(true);
            } else {
                stored.fail((MusterException) requireNonNull(problem));
            }
        });
        session.loop.post(() -> session.teams.allgather(Teams.Kind.FENCE, members, store.unshared(members), call));
        stored.await();
    }

    private List<byte[]> gather(Teams.Kind kind, Ranges members, byte[] contribution) throws InterruptedException {
        Call.checkInterrupt();
        requireWithinLimit("the contribution", contribution.length, MAX_MESSAGE_BYTES);
        Bytes copy = Bytes.wrap(contribution.clone());
        Call<List<Bytes>> call = new Call<>();
        session.loop.post(() -> session.teams.allgather(kind, members, copy, call));
        List<Bytes> all = call.await();
        return kind == Teams.Kind.BARRIER
                ? List.of()
                : all.stream().map(Bytes::toArray).toList();
    }

    private Ranges team(Collection<Integer> ranks) {
        ranks.forEach(this::checked);
        Ranges members = Ranges.of(ranks);
        if (!members.contains(rank())) {
            throw new IllegalArgumentException(
                    "rank " + rank() + " is not among the ranks [" + members + "] that it names");
        }
        return members;
    }

    private int checkedSender(int from) {
        return from == ANY ? ANY : checked(from);
    }

    private int checked(int rank) {
        if (rank < 0 || rank >= size()) {
            throw new IllegalArgumentException("there is no rank " + rank + " in a job of "
                    + Ranges.below(size()).named("rank"));
        }
        return rank;
    }

    static int checkedTag(int tag) {
        if (tag < 0) {
            throw new IllegalArgumentException("a tag is 0 or more, not " + tag);
        }
        return tag;
    }
}
