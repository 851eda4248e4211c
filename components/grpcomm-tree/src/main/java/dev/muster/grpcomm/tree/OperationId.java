package dev.muster.grpcomm.tree;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.grpcomm.Group;
import org.jspecify.annotations.Nullable;

/** Names one operation: its group, and how many of that group's came before it. */
record OperationId(Group group, long sequence) {
    static OperationId read(WireReader in) {
        return new OperationId(Group.read(in), in.number());
    }

    WireWriter startMessage() {
        WireWriter out = new WireWriter();
        group.write(out);
        return out.number(sequence);
    }

    // Written out, because linking a record's generated methods costs tens of milliseconds at start-up.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof OperationId that && sequence == that.sequence && group.equals(that.group);
    }

    @Override
    public int hashCode() {
        return 31 * group.hashCode() + Long.hashCode(sequence);
    }
}
