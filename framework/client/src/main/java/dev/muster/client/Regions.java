package dev.muster.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A rank's regions. Native memory is one address space, and each array on the heap is another. */
final class Regions {
    static final int MAX_COUNT = 1_000_000;
    static final int MAX_NAME_BYTES = 1024;
    private static final Object NATIVE = new Object();

    /** Bytes that the same regions cover. */
    record Piece(MemorySegment memory, List<Region> regions) {
        long offsetIn(Region region) {
            return memory.address() - region.memory().address();
        }
    }

    private final Map<String, Region> byName = new LinkedHashMap<>();
    private final Map<Object, RegistrationCache<Region>> spaces = new LinkedHashMap<>();

    void add(Region region) {
        MemorySegment memory = region.memory();
        byte[] name = region.name().getBytes(UTF_8);
        if (name.length == 0 || name.length > MAX_NAME_BYTES || !new String(name, UTF_8).equals(region.name())) {
            throw new IllegalArgumentException("a region's name is text of 1 to " + MAX_NAME_BYTES + " bytes in UTF-8");
        }
        if (memory.isReadOnly()) {
            throw new IllegalArgumentException(region + " is read-only, so it could not be restored");
        }
        if (end(memory) < memory.address()) {
            throw new IllegalArgumentException(region + " has no bounds: register a slice of it");
        }
        if (byName.size() == MAX_COUNT) {
            throw new IllegalStateException("a rank has at most " + MAX_COUNT + " regions");
        }
        if (byName.putIfAbsent(region.name(), region) != null) {
            throw new IllegalArgumentException(region + " is already registered");
        }
        if (memory.byteSize() > 0) {
            spaces.computeIfAbsent(spaceOf(memory), _ -> new RegistrationCache<>())
                    .insert(memory.address(), end(memory), region);
        }
    }

    void remove(Region region) {
        MemorySegment memory = region.memory();
        if (byName.remove(region.name(), region) && memory.byteSize() > 0) {
            RegistrationCache<Region> space = requireNonNull(spaces.get(spaceOf(memory)));
            space.delete(memory.address(), end(memory), region);
            if (space.ranges().isEmpty()) {
                spaces.remove(spaceOf(memory));
            }
        }
    }

    Collection<Region> all() {
        return byName.values();
    }

    /** Every registered byte once. The pieces of a region follow each other. */
    List<Piece> pieces() {
        all().forEach(Regions::checkAccess);
        List<Piece> pieces = new ArrayList<>();
        for (RegistrationCache<Region> space : spaces.values()) {
            for (RegistrationCache.Range<Region> range : space.ranges()) {
                MemorySegment any = range.registrations().getFirst().memory();
                pieces.add(new Piece(
                        any.asSlice(range.start() - any.address(), range.end() - range.start()),
                        range.registrations()));
            }
        }
        return pieces;
    }

    private static void checkAccess(Region region) {
        if (!region.memory().scope().isAlive()) {
            throw new IllegalStateException("the memory of " + region + " was freed: close a region before its arena");
        }
        if (!region.memory().isAccessibleBy(Thread.currentThread())) {
            throw new IllegalStateException("the memory of " + region + " is confined to another thread");
        }
    }

    private static Object spaceOf(MemorySegment memory) {
        return memory.heapBase().orElse(NATIVE);
    }

    private static long end(MemorySegment memory) {
        return memory.address() + memory.byteSize();
    }
}
