package dev.muster.pmi;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The keys and values of one parallel program, as the ranks of one node see them. A put shows on this node at once, and on
 * the others after a fence. Both are text; {@link Bytes#toLatin1} makes text of any bytes. It comes from
 * {@link KeyValueSpaces#join}.
 */
public final class KeyValueSpace {
    /** What the nodes tell each other at a fence. */
    @ConsumerType
    public interface Exchange {
        /** Returns this node's part, when all of its ranks have come. */
        Bytes contribute();

        /** Gets each node's part, this one's too, before any rank leaves. A {@link Refusal} fails the job. */
        void receive(Bytes contribution);
    }

    private static final long MAX_TOTAL_BYTES = 256 << 20;
    private static final int BYTES_PER_ENTRY = 128;

    private final PmiHost host;
    private final String name;
    private final FenceQueue fences;
    private final DeadProcesses dead;
    private final Map<String, String> values = new HashMap<>();
    private final Set<String> unsent = new LinkedHashSet<>();
    private final Map<Class<?>, Object> attachments = new HashMap<>();
    private final Exchange puts = new Puts();
    private long totalBytes;
    private int members;

    KeyValueSpace(PmiHost host, String name, Map<String, String> initial, FenceQueue fences, DeadProcesses dead) {
        this.host = host;
        this.name = name;
        this.fences = fences;
        this.dead = dead;
        initial.forEach(this::store);
    }

    /** The same on every node, and different for each program of each job. */
    public String name() {
        return name;
    }

    /** Returns the value that this node knows, without waiting for one. */
    public Optional<String> get(String key) {
        return Optional.ofNullable(key.equals(DeadProcesses.KEY) ? dead.value() : values.get(key));
    }

    /** Stores the value in place of any earlier one. It refuses once the space holds 256 MiB. */
    public void put(String key, String value) {
        store(key, value);
        unsent.add(key);
    }

    /**
     * Holds a local rank until every rank of the job has come, and the nodes have exchanged their puts. It tells the host
     * that the rank has {@linkplain PmiHost#arrived arrived}. It refuses a rank that waits already, or that comes to another
     * fence than the ranks that wait.
     *
     * @param failed is called in place of {@code released} if ranks are lost, with a short clause such as "lost ranks 2-3"
     */
    public void fence(int rank, Runnable released, Consumer<String> failed) {
        fences.enter(rank, puts, released, failed);
    }

    /** A {@link #fence} that carries your data and no puts. All local ranks must pass equal objects. */
    public void exchange(int rank, Exchange exchange, Runnable released, Consumer<String> failed) {
        fences.enter(rank, exchange, released, failed);
    }

    /** Returns the one object of this type that you keep with the space, and makes it at the first call. */
    public <T> T attachment(Class<T> type, Supplier<T> make) {
        return type.cast(attachments.computeIfAbsent(type, _ -> make.get()));
    }

    PmiHost host() {
        return host;
    }

    /** Counts a rank in, and returns how many there are. */
    int admit() {
        return ++members;
    }

    private void store(String key, String value) {
        String earlier = values.put(key, value);
        totalBytes += value.length() + (earlier == null ? key.length() + BYTES_PER_ENTRY : -earlier.length());
        if (totalBytes > MAX_TOTAL_BYTES) {
            throw new Refusal(
                    "the ranks' PMI keys and values exceed the limit of " + (MAX_TOTAL_BYTES >> 20) + " MiB",
                    "PMI is meant for addresses: send other data through MPI.");
        }
    }

    private final class Puts implements Exchange {
        @Override
        public Bytes contribute() {
            WireWriter out = new WireWriter().number(unsent.size());
            for (String key : unsent) {
                out.text(key).text(requireNonNull(values.get(key)));
            }
            unsent.clear();
            return out.toBytes();
        }

        @Override
        public void receive(Bytes contribution) {
            WireReader in = new WireReader(contribution);
            for (int left = in.integer(); left > 0; left--) {
                store(in.text(), in.text());
            }
        }
    }
}
