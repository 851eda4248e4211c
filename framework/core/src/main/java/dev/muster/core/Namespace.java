package dev.muster.core;

import java.util.List;

/**
 * A job as its ranks see it.
 *
 * @param name is unique and cannot be guessed
 * @param nodes the names of the hosts that run ranks; the task map's nodes are positions in this list
 * @param programSizes how many ranks each program has; a program's ranks follow those of the one before
 * @param universeSize the slots that the job could use, and at least its size; or what the user has set, which is -1 for no limit
 */
public record Namespace(String name, List<String> nodes, TaskMap map, List<Integer> programSizes, int universeSize) {
    public static Namespace read(WireReader in) {
        return new Namespace(
                in.text(),
                PackedList.read(in, WireReader::text),
                TaskMap.read(in),
                in.list(WireReader::integer),
                in.integer());
    }

    public void write(WireWriter out) {
        PackedList.write(out.text(name), nodes, WireWriter::text);
        map.write(out);
        out.list(programSizes, (w, size) -> w.number(size)).number(universeSize);
    }

    public int size() {
        return map.size();
    }

    public String hostOf(int rank) {
        return nodes.get(map.nodeOf(rank));
    }

    /** The number of the rank's program: MPI's {@code MPI_APPNUM}. */
    public int programOf(int rank) {
        int program = 0;
        for (int end = programSizes.getFirst(); end <= rank; end += programSizes.get(program)) {
            program++;
        }
        return program;
    }
}
