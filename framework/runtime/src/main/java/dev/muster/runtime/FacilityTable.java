package dev.muster.runtime;

import dev.muster.core.Node;
import dev.muster.core.Tools;
import dev.muster.services.Services;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Says how one kind of node makes its facilities. Each is made when first asked for, so a run loads only those that it uses. */
public final class FacilityTable<N extends Node> {
    private final Map<Class<?>, Function<N, ?>> makers = new HashMap<>();

    /** Starts with what every node makes in the same way. */
    public FacilityTable() {
        add(Tools.class, node -> Services.of(node).tools());
    }

    public <T> FacilityTable<N> add(Class<T> type, Function<N, T> maker) {
        makers.put(type, maker);
        return this;
    }

    /** {@code otherwise} finds a facility that is not in the table, or throws. */
    public Facilities openFor(N node, Function<Class<?>, Object> otherwise) {
        return new Facilities(node, otherwise);
    }

    /** The facilities of one node. Any thread may ask for them. */
    public final class Facilities {
        private final N node;
        private final Function<Class<?>, Object> otherwise;
        private final Map<Class<?>, Object> made = new ConcurrentHashMap<>();

        private Facilities(N node, Function<Class<?>, Object> otherwise) {
            this.node = node;
            this.otherwise = otherwise;
        }

        /** Gives this node a facility that was made elsewhere. */
        public <T> void provide(Class<T> type, T facility) {
            made.put(type, facility);
        }

        public <T> T get(Class<T> type) {
            Function<N, ?> maker = makers.get(type);
            // A maker may ask for other facilities, which computeIfAbsent forbids.
            if (maker != null && !made.containsKey(type)) {
                made.putIfAbsent(type, maker.apply(node));
            }
            Object facility = made.get(type);
            return type.cast(facility != null ? facility : otherwise.apply(type));
        }
    }
}
