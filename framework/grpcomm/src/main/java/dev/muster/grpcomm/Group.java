package dev.muster.grpcomm;

import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import org.jspecify.annotations.Nullable;

/**
 * The identity of a series of collectives. Every member must start the operations of one group in the same order.
 *
 * @param name tells apart groups that have the same members
 * @param members the daemons that take part
 */
public record Group(String name, Ranges members) {
    public static Group read(WireReader in) {
        return new Group(in.text(), Ranges.read(in));
    }

    public void write(WireWriter out) {
        members.write(out.text(name));
    }

    // Written out, because linking a record's generated methods costs tens of milliseconds at start-up.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Group that && name.equals(that.name) && members.equals(that.members);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + members.hashCode();
    }
}
