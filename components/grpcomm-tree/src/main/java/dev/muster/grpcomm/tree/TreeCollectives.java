package dev.muster.grpcomm.tree;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Group;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Contributions climb until one daemon holds them all, which is the members' lowest common ancestor, and the result
 * goes back down the same links. All use one lane, so a group's operations cannot overtake each other.
 */
final class TreeCollectives implements Collectives {
    static final String UP = "grpcomm.tree.up";
    static final String DOWN = "grpcomm.tree.down";

    /** Lives from the first contribution that this daemon sees until the release. */
    private static final class Operation {
        final Branch branch;
        final SortedMap<Integer, Bytes> contributions = new TreeMap<>();

        /** Null on a daemon that only relays. */
        @Nullable
        Consumer<List<Bytes>> done;

        Operation(Branch branch) {
            this.branch = branch;
        }
    }

    private final Loop loop;
    private final Messenger messenger;
    private final Map<Group, Long> nextSequence = new HashMap<>();
    private final Map<OperationId, Operation> underWay = new HashMap<>();

    TreeCollectives(Loop loop, Messenger messenger) {
        this.loop = loop;
        this.messenger = messenger;
    }

    @Override
    public void allgather(Group group, Bytes contribution, Consumer<List<Bytes>> done) {
        if (!group.members().contains(messenger.self())) {
            throw new IllegalArgumentException("daemon " + messenger.self() + " is not in the group " + group.name()
                    + " of " + group.members().named("daemon"));
        }
        OperationId id = new OperationId(group, nextSequence.getOrDefault(group, 0L));
        nextSequence.put(group, id.sequence() + 1);
        Operation operation = operation(id);
        operation.done = done;
        operation.contributions.put(messenger.self(), contribution);
        passOnIfComplete(id, operation);
    }

    void gathered(WireReader message) {
        OperationId id = OperationId.read(message);
        Operation operation = operation(id);
        for (int member : Ranges.read(message).toArray()) {
            operation.contributions.put(member, message.bytes());
        }
        passOnIfComplete(id, operation);
    }

    void released(Bytes message) {
        WireReader in = new WireReader(message);
        Operation operation = requireNonNull(underWay.remove(OperationId.read(in)), "release of an unknown operation");
        for (int child : operation.branch.children().toArray()) {
            messenger.send(child, DOWN, Lane.CONTROL, message);
        }
        Consumer<List<Bytes>> done = operation.done;
        if (done != null) {
            loop.post(() -> done.accept(in.list(WireReader::bytes)));
        }
    }

    private Operation operation(OperationId id) {
        Operation operation = underWay.get(id);
        if (operation == null) {
            operation = new Operation(Branch.of(id.group().members(), messenger.self(), messenger.routes()));
            underWay.put(id, operation);
        }
        return operation;
    }

    private void passOnIfComplete(OperationId id, Operation operation) {
        SortedMap<Integer, Bytes> contributions = operation.contributions;
        if (contributions.size() < operation.branch.members()) {
            return;
        }
        WireWriter out = id.startMessage();
        if (contributions.size() == id.group().members().size()) {
            released(out.list(contributions.values(), WireWriter::bytes).toBytes());
            return;
        }
        Ranges.of(contributions.keySet()).write(out);
        for (Bytes contribution : contributions.values()) {
            out.bytes(contribution);
        }
        contributions.clear();
        messenger.send(messenger.routes().parent(messenger.self()), UP, Lane.CONTROL, out.toBytes());
    }
}
