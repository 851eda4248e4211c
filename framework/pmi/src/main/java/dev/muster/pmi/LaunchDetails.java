package dev.muster.pmi;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How a job's ranks are started on one node, beyond what its namespace says. It is immutable. */
public final class LaunchDetails {
    /** The length of a {@link #fabricKey}. */
    public static final int FABRIC_KEY_BYTES = 16;

    private record Program(List<Bytes> command, Bytes directory) {}

    private final Map<Integer, Program> programs;
    private final Map<Integer, Ranges> cpus;
    private final int epoch;
    private final int ranksOnNode;
    private final Bytes fabricKey;
    private final boolean yieldingRefused;

    private LaunchDetails(Builder given) {
        programs = new HashMap<>(given.programs);
        cpus = new HashMap<>(given.cpus);
        epoch = given.epoch;
        ranksOnNode = given.ranksOnNode;
        fabricKey = given.fabricKey;
        yieldingRefused = given.yieldingRefused;
    }

    public static Builder builder() {
        return new Builder();
    }

    public static LaunchDetails read(WireReader in) {
        Builder read = builder()
                .epoch(in.integer())
                .ranksOnNode(in.integer())
                .fabricKey(in.bytes())
                .yieldingRefused(in.flag());
        for (int left = in.integer(); left > 0; left--) {
            read.program(in.integer(), in.list(WireReader::bytes), in.bytes());
        }
        for (int left = in.integer(); left > 0; left--) {
            read.cpus(in.integer(), Ranges.read(in));
        }
        return read.build();
    }

    public void write(WireWriter out) {
        out.number(epoch)
                .number(ranksOnNode)
                .bytes(fabricKey)
                .flag(yieldingRefused)
                .number(programs.size());
        programs.forEach((number, program) ->
                out.number(number).list(program.command, WireWriter::bytes).bytes(program.directory));
        out.number(cpus.size());
        cpus.forEach((rank, bound) -> bound.write(out.number(rank)));
    }

    /** Returns a program's name and arguments as the user gave them, or an empty list if they are not known. */
    public List<Bytes> command(int program) {
        Program known = programs.get(program);
        return known == null ? List.of() : known.command;
    }

    /** Returns the folder that a program starts in, which is empty if it is not known. */
    public Bytes directory(int program) {
        Program known = programs.get(program);
        return known == null ? Bytes.EMPTY : known.directory;
    }

    /** Returns the CPUs that a rank of this node is bound to, which are none if it is not. */
    public Ranges cpus(int rank) {
        return cpus.getOrDefault(rank, Ranges.NONE);
    }

    /** Returns 0, or a higher number after a restart. */
    public int epoch() {
        return epoch;
    }

    /** Returns how many ranks of all jobs the node has as these start, or 0 if that is not known. */
    public int ranksOnNode() {
        return ranksOnNode;
    }

    /**
     * Returns random bytes by which a fabric tells this job, and those that it spawns, from all others. They are no secret, and
     * unrelated to any. They are empty if the host has none.
     */
    public Bytes fabricKey() {
        return fabricKey;
    }

    /** Returns whether the user has told any of the ranks not to yield, even on an oversubscribed node. */
    public boolean yieldingRefused() {
        return yieldingRefused;
    }

    /** Collects the details. */
    public static final class Builder {
        private final Map<Integer, Program> programs = new HashMap<>();
        private final Map<Integer, Ranges> cpus = new HashMap<>();
        private int epoch;
        private int ranksOnNode;
        private Bytes fabricKey = Bytes.EMPTY;
        private boolean yieldingRefused;

        private Builder() {}

        public Builder program(int number, List<Bytes> command, Bytes directory) {
            programs.put(number, new Program(List.copyOf(command), directory));
            return this;
        }

        public Builder cpus(int rank, Ranges bound) {
            cpus.put(rank, bound);
            return this;
        }

        public Builder epoch(int number) {
            epoch = number;
            return this;
        }

        public Builder ranksOnNode(int count) {
            ranksOnNode = count;
            return this;
        }

        public Builder fabricKey(Bytes key) {
            fabricKey = key;
            return this;
        }

        public Builder yieldingRefused(boolean refused) {
            yieldingRefused = refused;
            return this;
        }

        public LaunchDetails build() {
            return new LaunchDetails(this);
        }
    }
}
