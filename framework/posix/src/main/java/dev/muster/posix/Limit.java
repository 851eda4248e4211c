package dev.muster.posix;

/** A resource limit of this process. {@link Long#MAX_VALUE} stands for none. */
public enum Limit {
    FILE_SIZE(1, "Max file size"),
    STACK(3, "Max stack size"),
    CORE(4, "Max core file size"),
    OPEN_FILES(7, "Max open files");

    private static final long INFINITY = -1;

    private final int resource;

    private final String label;

    Limit(int resource, String label) {
        this.resource = resource;
        this.label = label;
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

    /** Goes no higher than the hard limit. */
    public void setSoft(long soft) {
        try (Memory memory = new Memory()) {
            long limits = memory.allocate(16);
            Libc.GETRLIMIT.require(resource, limits);
            long allowed = Math.min(soft, hard());
            Native.at(limits, 8).putLong(allowed == Long.MAX_VALUE ? INFINITY : allowed);
            Libc.SETRLIMIT.require(resource, limits);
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
