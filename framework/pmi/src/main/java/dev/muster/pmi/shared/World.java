package dev.muster.pmi.shared;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.PmiHost;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One parallel program, as the ranks of one node see it. A put shows here at once, and elsewhere after a fence. */
public final class World implements Exchange {
    private final PmiHost host;
    private final String name;
    private final Barrier barrier;
    private final KeyValues values = new KeyValues();
    private final Set<String> unsent = new LinkedHashSet<>();
    private final Map<Class<?>, Object> parts = new HashMap<>();
    private int members;
    private int mostInits;

    World(PmiHost host, String name, Barrier barrier) {
        this.host = host;
        this.name = name;
        this.barrier = barrier;
        String mapping = ProcessMapping.of(host.namespace().map());
        if (mapping != null) {
            values.put(ProcessMapping.KEY, mapping);
        }
    }

    /**
     * Returns the name of the key-value space, and sees to the files that MPICH names after it.
     *
     * @param initCount how often the process has asked, which MPICH does each time it is initialized
     */
    String nameFor(int initCount) {
        if (initCount > mostInits) {
            mostInits = initCount;
            for (Path file : MpichFiles.of(name, initCount, host.namespace().map(), host.node())) {
                host.scratch().removeAtEnd(file);
            }
        }
        return name;
    }

    /** Counts a rank in, and returns how many there are. */
    int admit() {
        return ++members;
    }

    /** Returns the one object of this type that the protocol keeps for the world. */
    public <T> T part(Class<T> type, Supplier<T> make) {
        return type.cast(parts.computeIfAbsent(type, _ -> make.get()));
    }

    public @Nullable String get(String key) {
        return values.get(key);
    }

    public void put(String key, String value) {
        values.put(key, value);
        unsent.add(key);
    }

    /** If ranks are lost, {@code refuse} gets a clause that names them. */
    public void fence(int rank, Runnable release, Consumer<String> refuse) {
        barrier.enter(rank, this, release, refuse);
    }

    /** A barrier that carries something other than the puts. */
    public void exchange(int rank, Exchange exchange, Runnable release, Consumer<String> refuse) {
        barrier.enter(rank, exchange, release, refuse);
    }

    @Override
    public Bytes contribute() {
        WireWriter out = new WireWriter().number(unsent.size());
        for (String key : unsent) {
            out.bytes(Bytes.latin1(key)).bytes(Bytes.latin1(requireNonNull(values.get(key))));
        }
        unsent.clear();
        return out.toBytes();
    }

    @Override
    public void receive(Bytes contribution) {
        WireReader in = new WireReader(contribution);
        for (int left = in.integer(); left > 0; left--) {
            values.put(in.bytes().toLatin1(), in.bytes().toLatin1());
        }
    }
}
