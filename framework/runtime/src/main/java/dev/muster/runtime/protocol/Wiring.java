package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import dev.muster.core.PackedList;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The message that makes one tree of the daemons that are up. Each change makes a new era.
 *
 * @param complete whether every daemon is present, which spares each a look at all entries
 * @param daemons an entry for each index
 */
public record Wiring(int era, boolean complete, List<Entry> daemons) implements Directory {
    /** The rack is empty where the hostfile names none. */
    public record Entry(Bytes contact, int launcher, String rack, boolean present) {
        public static final Entry ABSENT = new Entry(Bytes.EMPTY, Router.HEAD, "", false);
    }

    /** The tree of a daemon that is alone. */
    public static final Routes ALONE = new Wiring(0, true, List.of(Entry.ABSENT)).launchTree();

    /** The entries stay packed, so a daemon decodes only those that it uses. */
    static Wiring read(WireReader in) {
        return new Wiring(in.integer(), in.flag(), PackedList.read(in, entry -> RecordCodec.read(Entry.class, entry)));
    }

    void write(WireWriter out) {
        PackedList.write(out.number(era).flag(complete), daemons, RecordCodec::write);
    }

    /** The tree in which the daemons were started. */
    public Routes launchTree() {
        Map<Integer, Ranges> known = new HashMap<>();
        return new Routes() {
            @Override
            public int size() {
                return daemons.size();
            }

            @Override
            public int parent(int member) {
                return daemons.get(member).launcher;
            }

            @Override
            public int[] children(int member) {
                if (!known.containsKey(member)) {
                    List<Integer> children = new ArrayList<>();
                    for (int other = member + 1; other < size(); other++) {
                        if (parent(other) == member) {
                            children.add(other);
                        }
                    }
                    known.put(member, Ranges.of(children));
                }
                return known.get(member).toArray();
            }
        };
    }

    @Override
    public int size() {
        return daemons.size();
    }

    @Override
    public Bytes contact(int member) {
        return daemons.get(member).contact;
    }

    @Override
    public String rack(int member) {
        return daemons.get(member).rack;
    }

    @Override
    public boolean isPresent(int member) {
        return member < size() && (complete || daemons.get(member).present);
    }
}
