package dev.muster.posix;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Tools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One run of a program for {@link Tools}. */
public final class ToolRun {
    private static final int MAX_BYTES = 16 << 20;

    private final Helper helper;
    private final Consumer<Bytes> printed;
    private final Loop.Timer deadline;
    private final List<Bytes> pieces = new ArrayList<>();
    private int length;
    private boolean over;

    private ToolRun(Node node, List<String> command, Duration limit, Consumer<Bytes> printed) {
        this.printed = printed;
        helper = new Helper(node, command);
        deadline = node.loop().after(limit, () -> finish(Bytes.EMPTY));
        helper.stream().closeOutput();
        helper.stream().onReadable(this::read);
        helper.follow(_ -> true, _ -> {
            read();
            finish(helper.succeeded() ? Bytes.join(pieces) : Bytes.EMPTY);
        });
    }

    public static Tools on(Node node) {
        return (command, limit, printed) -> new ToolRun(node, command, limit, printed)::abandon;
    }

    private void abandon() {
        if (!over) {
            over = true;
            deadline.cancel();
            helper.signal(Signals.KILL);
            helper.stream().close();
        }
    }

    private void read() {
        for (Bytes piece; !over && (piece = helper.stream().read()) != null && !piece.isEmpty(); ) {
            pieces.add(piece);
            length += piece.length();
            if (length > MAX_BYTES) {
                finish(Bytes.EMPTY);
            }
        }
    }

    private void finish(Bytes output) {
        if (!over) {
            abandon();
            printed.accept(output);
        }
    }
}
