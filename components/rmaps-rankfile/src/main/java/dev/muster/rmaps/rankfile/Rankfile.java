package dev.muster.rmaps.rankfile;

import dev.muster.core.Refusal;
import dev.muster.core.TextFile;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Program;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A rankfile's lines, by rank. A job of fewer ranks leaves the last ones unused, as in Open MPI. */
record Rankfile(List<Entry> entries) implements Mapper {
    static Rankfile read(String file) {
        List<Entry> entries = new ArrayList<>();
        for (TextFile.Line line : TextFile.read("rankfile", file)) {
            entries.add(Entry.parse(line));
        }
        if (entries.isEmpty()) {
            throw new Refusal("the rankfile " + file + " names no rank", Entry.FORM);
        }
        entries.sort(Comparator.comparingInt(Entry::rank));
        for (int rank = 0; rank < entries.size(); rank++) {
            Entry entry = entries.get(rank);
            if (entry.rank() < rank) {
                int earlier = entries.get(rank - 1).line().number();
                throw entry.line()
                        .refusal("rank " + entry.rank() + " is on line " + earlier + " too", "Keep one of the two.");
            }
            if (entry.rank() > rank) {
                throw entry.line()
                        .refusal(
                                "there is a rank " + entry.rank() + " but no rank " + rank,
                                "Number the ranks from 0, with none left out.");
            }
        }
        return new Rankfile(entries);
    }

    @Override
    public Slots slots() {
        return Slots.CHECKED;
    }

    /** A position refers to a list from elsewhere, so a file with one brings no hosts. */
    @Override
    public List<String> hosts() {
        return entries.stream().anyMatch(Entry::isRelative)
                ? List.of()
                : entries.stream().map(Entry::host).toList();
    }

    @Override
    public void map(Program program) {
        int first = program.firstRank();
        int end = first + program.ranks().orElse(Math.max(1, entries.size() - first));
        if (end > entries.size()) {
            throw entries.getLast()
                    .line()
                    .refusal(
                            "rank " + (entries.size() - 1) + " is the last, and the job needs " + end + " ranks",
                            "Add a line for each rank, or ask for fewer with -n.");
        }
        List<Entry> own = entries.subList(first, end);
        List<Integer> hosts = own.stream().map(entry -> entry.hostIn(program)).toList();
        program.requireRoomFor(hosts);
        for (int i = 0; i < own.size(); i++) {
            CpuSlots slots = own.get(i).slots();
            if (slots == null) {
                program.place(hosts.get(i));
            } else {
                program.place(hosts.get(i), slots);
            }
        }
    }
}
