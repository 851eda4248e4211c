package dev.muster.rmaps;

import java.util.Optional;

/** A kind of part of a machine. The constants are not in the order of size. */
public enum Level {
    HWTHREAD,
    CORE,
    NUMA,
    PACKAGE,
    NODE,
    L1CACHE,
    L2CACHE,
    L3CACHE;

    /** Takes the words of mpirun's options, in which a package is also a socket, and a board is the whole node. */
    public static Optional<Level> named(String word) {
        return Optional.ofNullable(
                switch (word) {
                    case "hwthread" -> HWTHREAD;
                    case "core" -> CORE;
                    case "numa" -> NUMA;
                    case "package", "socket" -> PACKAGE;
                    case "node", "board" -> NODE;
                    case "l1cache" -> L1CACHE;
                    case "l2cache" -> L2CACHE;
                    case "l3cache" -> L3CACHE;
                    default -> null;
                });
    }

    /** What messages call one. */
    public String noun() {
        return switch (this) {
            case HWTHREAD -> "hardware thread";
            case CORE -> "core";
            case NUMA -> "NUMA node";
            case PACKAGE -> "socket";
            case NODE -> "node";
            case L1CACHE -> "L1 cache";
            case L2CACHE -> "L2 cache";
            case L3CACHE -> "L3 cache";
        };
    }

    /** Whether it is a data or unified cache, which only a {@linkplain Topology#isFull full} topology has. */
    public boolean isCache() {
        return this == L1CACHE || this == L2CACHE || this == L3CACHE;
    }
}
