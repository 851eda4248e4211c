package dev.muster.grpcomm.schedule;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Contributions on the wire. A block names its member, so runs of blocks join by reference and in any order. An empty
 * contribution has no block, which keeps a barrier's messages small at any size.
 */
final class Blocks extends AbstractList<Bytes> implements RandomAccess {
    private final Ranges members;
    private final Bytes run;
    private Bytes @Nullable [] byPosition;

    /** The contributions in the order of the members. The run is not read until one is asked for. */
    Blocks(Ranges members, Bytes run) {
        this.members = members;
        this.run = run;
    }

    static Bytes of(int position, Bytes contribution) {
        return contribution.isEmpty()
                ? Bytes.EMPTY
                : new WireWriter().number(position).bytes(contribution).toBytes();
    }

    @Override
    public int size() {
        return byPosition == null ? members.size() : byPosition.length;
    }

    @Override
    public Bytes get(int position) {
        if (byPosition == null) {
            byPosition = index();
        }
        return byPosition[position];
    }

    private Bytes[] index() {
        Bytes[] index = new Bytes[members.size()];
        Arrays.fill(index, Bytes.EMPTY);
        for (WireReader in = new WireReader(run); !in.atEnd(); ) {
            int position = in.integer();
            index[position] = in.bytes();
        }
        return index;
    }
}
