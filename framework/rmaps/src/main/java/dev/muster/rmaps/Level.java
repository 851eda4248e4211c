package dev.muster.rmaps;

import java.util.Optional;

/** A kind of part of a machine. */
public enum Level {
    HWTHREAD,
    CORE,
    NUMA,
    PACKAGE,
    NODE;

    /** Takes the words of mpirun's options, in which a package is also a socket, and a board is the whole node. */
    public static Optional<Level> named(String word) {
        return Optional.ofNullable(
                switch (word) {
                    case "hwthread" -> HWTHREAD;
                    case "core" -> CORE;
                    case "numa" -> NUMA;
                    case "package", "socket" -> PACKAGE;
                    case "node", "board" -> NODE;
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
        };
    }
}
