package dev.muster.sstore;

import dev.muster.core.ProcessName;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.time.Instant;
import java.util.List;

/**
 * One rank's part of a snapshot.
 *
 * @param sstore the component that saved it
 * @param compress the component that packed its files
 * @param started when its save was taken over, by its node's clock
 * @param files each folder comes before what it holds
 */
public record SavedRank(ProcessName name, String sstore, String compress, Instant started, List<SavedFile> files) {
    /** The folder in the workspace where a rank's files wait for those of the others. */
    public static String partName(ProcessName rank, long number) {
        return "part-" + number + "-" + rank.rank() + "-" + rank.epoch();
    }

    public static SavedRank read(WireReader in) {
        return new SavedRank(
                new ProcessName(in.integer(), in.integer(), in.integer()),
                in.text(),
                in.text(),
                Instant.ofEpochMilli(in.number()),
                in.list(SavedFile::read));
    }

    public WireWriter write(WireWriter out) {
        return out.number(name.job())
                .number(name.rank())
                .number(name.epoch())
                .text(sstore)
                .text(compress)
                .number(started.toEpochMilli())
                .list(files, (to, file) -> file.write(to));
    }

    /** The folder of its files inside a complete snapshot. */
    public String folderName() {
        return "rank-" + name.rank();
    }
}
