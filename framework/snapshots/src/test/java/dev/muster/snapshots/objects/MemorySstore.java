package dev.muster.snapshots.objects;

import dev.muster.core.Node;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** An object service in a map, which a test can make fail. */
final class MemorySstore extends ObjectSstore implements ObjectStore {
    final Map<String, byte[]> objects = new ConcurrentHashMap<>();
    volatile Predicate<String> unreachable = _ -> false;
    volatile boolean conditional = true;
    /** Whether each conditional write is sent twice, as by a client that missed the answer. */
    volatile boolean repeats;

    MemorySstore() {
        super("memory", List.of("mem"));
    }

    @Override
    protected ObjectStore connect(Node node, URI location) {
        return this;
    }

    private String reach(String key) throws IOException {
        if (unreachable.test(key)) {
            throw new IOException("no answer");
        }
        return key;
    }

    @Override
    public void put(String key, byte[] content) throws IOException {
        if (content.length > MAX_BYTES) {
            throw new IllegalArgumentException(key + " is too large");
        }
        objects.put(reach(key), content);
    }

    @Override
    public boolean putIfAbsent(String key, byte[] content) throws IOException {
        if (!conditional) {
            put(key, content);
            return true;
        }
        return objects.putIfAbsent(reach(key), content) == null && !repeats;
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        return Optional.ofNullable(objects.get(reach(key)));
    }

    @Override
    public List<String> list(String prefix) throws IOException {
        reach(prefix);
        return objects.keySet().stream().filter(key -> key.startsWith(prefix)).toList();
    }

    @Override
    public void delete(String key) throws IOException {
        objects.remove(reach(key));
    }
}
