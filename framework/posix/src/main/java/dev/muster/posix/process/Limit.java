package dev.muster.posix.process;

import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;

/** A resource limit of this process. {@link Long#MAX_VALUE} stands for none. */
public enum Limit {
    FILE_SIZE(1, "Max file size", "--fsize"),
    STACK(3, "Max stack size", "--stack"),
    CORE(4, "Max core file size", "--core"),
    OPEN_FILES(7, "Max open files", "--nofile");

    private static final long INFINITY = -1;

    private final int resource;
    private final String label;
    private final String prlimitOption;

    Limit(int resource, String label, String prlimitOption) {
        this.resource = resource;
        this.label = label;
        this.prlimitOption = prlimitOption;
    }

    /** Reads a value as /proc/PID/limits shows it. */
    static long parse(String value) {
        return value.equals("unlimited") ? Long.MAX_VALUE : Long.parseLong(value);
    }

    public static long toNative(long value) {
        return value == Long.MAX_VALUE ? INFINITY : value;
    }

    public int resource() {
        return resource;
    }

    /** The argument with which prlimit(1) sets this soft limit. */
    public String prlimitArgument(long soft) {
        return prlimitOption + "=" + (soft == Long.MAX_VALUE ? "unlimited" : Long.toString(soft)) + ":";
    }

    /** What starts its line in /proc/PID/limits. */
    String label() {
        return label;
    }

    public long soft() {
        return field(0);
    }

    public long hard() {
        return field(8);
    }

    void raiseToHard() {
        try (Memory memory = new Memory()) {
            long hard = toNative(hard());
            Libc.SETRLIMIT.require(resource, memory.longs(hard, hard));
        }
    }

    private long field(long offset) {
        try (Memory memory = new Memory()) {
            long limits = memory.allocate(16);
            Libc.GETRLIMIT.require(resource, limits);
            long value = Native.longAt(limits + offset);
            return value == INFINITY ? Long.MAX_VALUE : value;
        }
    }
}
