package dev.muster.services;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Tools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One run of a program for {@link Tools}. */
final class ToolRun {
    private static final int MAX_BYTES = 16 << 20;

    private final ChildProcess process;
    private final Consumer<Bytes> printed;
    private final Loop.Timer deadline;
    private final List<Bytes> pieces = new ArrayList<>();
    private int length;
    private boolean over;

    ToolRun(Node node, List<String> command, Duration limit, Consumer<Bytes> printed) {
        this.printed = printed;
        process = Services.of(node).processes().start(Command.of(command));
        deadline = node.loop().after(limit, () -> finish(Bytes.EMPTY));
        process.stream().closeOutput();
        process.stream().onReadable(this::read);
        process.onExit(exit -> {
            read();
            finish(exit.succeeded() ? Bytes.join(pieces) : Bytes.EMPTY);
        });
    }

    void abandon() {
        if (!over) {
            over = true;
            deadline.cancel();
            process.kill();
            process.stream().close();
        }
    }

    private void read() {
        for (Bytes piece; !over && (piece = process.stream().read()) != null && !piece.isEmpty(); ) {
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
