package dev.muster.pmi.pmi1;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.posix.Helper;
import dev.muster.posix.Signals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One run of hwloc's lstopo. */
final class Discovery {
    private static final int MAX_BYTES = 16 << 20;

    private final Helper lstopo;
    private final Consumer<Bytes> found;
    private final Loop.Timer deadline;
    private final List<Bytes> pieces = new ArrayList<>();
    private int length;
    private boolean over;

    /**
     * Starts it, or refuses.
     *
     * @param found gets the XML, or nothing if there is none that a rank can load
     */
    Discovery(Node node, String program, Duration limit, Consumer<Bytes> found) {
        this.found = found;
        // MPICH asks hwloc for every I/O device.
        lstopo = new Helper(node, List.of(program, "--whole-io", "--of", "xml", "-"));
        deadline = node.loop().after(limit, () -> finish(Bytes.EMPTY));
        lstopo.stream().closeOutput();
        lstopo.stream().onReadable(this::read);
        lstopo.follow(_ -> true, _ -> {
            read();
            Bytes xml = Bytes.join(pieces);
            finish(lstopo.succeeded() && isUsable(xml) ? xml : Bytes.EMPTY);
        });
    }

    /** Ends it without a result. */
    void abandon() {
        if (!over) {
            over = true;
            deadline.cancel();
            lstopo.signal(Signals.KILL);
            lstopo.stream().close();
        }
    }

    private void read() {
        for (Bytes piece; !over && (piece = lstopo.stream().read()) != null && !piece.isEmpty(); ) {
            pieces.add(piece);
            length += piece.length();
            if (length > MAX_BYTES) {
                finish(Bytes.EMPTY);
            }
        }
    }

    private void finish(Bytes xml) {
        if (!over) {
            abandon();
            found.accept(xml);
        }
    }

    /** MPI_Init fails on a file that the rank's hwloc cannot load, and every hwloc since 2.0 loads this format. */
    private static boolean isUsable(Bytes xml) {
        String text = xml.toLatin1().strip();
        return text.contains("<topology version=\"2.0\">") && text.endsWith("</topology>");
    }
}
