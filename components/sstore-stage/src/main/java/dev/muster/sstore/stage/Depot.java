package dev.muster.sstore.stage;

import dev.muster.core.Loop;
import dev.muster.core.ProcessName;
import dev.muster.core.WireReader;
import dev.muster.routed.Messenger;
import dev.muster.snapshots.PartReader;
import dev.muster.snapshots.PartWriter;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.SnapshotId;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The head's end. It serves a few transfers at a time, so that its memory does not grow with the job. */
final class Depot {
    /** Opens a rank's files in a snapshot that is on offer. */
    interface Source {
        PartReader open(SnapshotId id, int rank);
    }

    private static final int AT_ONCE = 8;

    private record Key(int member, long transfer) {}

    private final Loop loop;
    private final Messenger messenger;
    private final Path workspace;
    private final Source source;
    private final LinkedHashMap<Key, Supplier<Transfer>> waiting = new LinkedHashMap<>();
    private final Map<Key, Transfer> active = new HashMap<>();
    private boolean closed;

    Depot(Loop loop, Messenger messenger, Path workspace, Source source) {
        this.loop = loop;
        this.messenger = messenger;
        this.workspace = workspace;
        this.source = source;
    }

    void received(int from, WireReader in) {
        if (closed) {
            return;
        }
        Key key = new Key(from, in.number());
        Line line = new Line(messenger, from, Line.TO_DAEMON, key.transfer);
        Line.Word word = in.choice(Line.Word.class);
        if (word == Line.Word.SAVE) {
            Path part = workspace.resolve(
                    SavedRank.partName(new ProcessName(in.integer(), in.integer(), in.integer()), in.number()));
            enqueue(key, () -> new Receiving(loop, line, new PartWriter(part, in.list(SavedFile::read), true)));
        } else if (word == Line.Word.RESTORE) {
            enqueue(key, () -> new Sending(loop, line, source.open(SnapshotId.read(in), in.integer())));
        } else if (word == Line.Word.FAILED) {
            end(key);
        } else if (active.containsKey(key)) {
            active.get(key).heard(word, in);
        }
    }

    private void enqueue(Key key, Supplier<Transfer> open) {
        waiting.put(key, open);
        admit();
    }

    private void admit() {
        while (active.size() < AT_ONCE && !waiting.isEmpty()) {
            Map.Entry<Key, Supplier<Transfer>> next = waiting.pollFirstEntry();
            Transfer transfer = next.getValue().get();
            active.put(next.getKey(), transfer);
            transfer.line.say(Line.Word.START);
            transfer.start(_ -> end(next.getKey()), _ -> end(next.getKey()));
        }
    }

    private void end(Key key) {
        waiting.remove(key);
        Transfer ended = active.remove(key);
        if (ended != null) {
            ended.stop();
        }
        admit();
    }

    /** Transfers that passed through the daemon go on, since the router sends their pieces again. */
    void lost(int member) {
        waiting.keySet().removeIf(key -> key.member == member);
        for (Key key : List.copyOf(active.keySet())) {
            if (key.member == member) {
                end(key);
            }
        }
    }

    void close() {
        closed = true;
        waiting.clear();
        List.copyOf(active.keySet()).forEach(this::end);
    }
}
