package dev.muster.sstore.stage;

import dev.muster.core.Loop;
import dev.muster.core.ProcessName;
import dev.muster.core.WireReader;
import dev.muster.routed.Messenger;
import dev.muster.snapshots.FolderStore;
import dev.muster.snapshots.PartReader;
import dev.muster.snapshots.PartWriter;
import dev.muster.sstore.SavedFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A daemon's end: it asks the head for transfers, and starts each when its turn has come. */
final class Courier {
    private static final class Order {
        final ProcessName rank;
        final Line line;
        final Function<Line, Transfer> open;
        final Consumer<List<Integer>> done;
        final Consumer<String> failed;

        @Nullable
        Transfer transfer;

        Order(
                ProcessName rank,
                Line line,
                Function<Line, Transfer> open,
                Consumer<List<Integer>> done,
                Consumer<String> failed) {
            this.rank = rank;
            this.line = line;
            this.open = open;
            this.done = done;
            this.failed = failed;
        }
    }

    private final Loop loop;
    private final Messenger messenger;
    private final Map<Long, Order> orders = new HashMap<>();
    private long nextTransfer;

    Courier(Loop loop, Messenger messenger) {
        this.loop = loop;
        this.messenger = messenger;
    }

    /** Sends the files in {@code from}, and answers with their checksums once the head has synced them. */
    void send(
            ProcessName rank,
            long number,
            Path from,
            List<SavedFile> files,
            Consumer<List<Integer>> done,
            Consumer<String> failed) {
        order(rank, line -> new Sending(loop, line, new PartReader(from, files)), done, failed)
                .say(
                        Line.Word.SAVE,
                        out -> out.number(rank.job())
                                .number(rank.rank())
                                .number(rank.epoch())
                                .number(number)
                                .list(files, (to, file) -> file.write(to)));
    }

    /** Fetches a rank's files as they are stored into the new folder {@code to}, and answers with their checksums. */
    void fetch(FolderStore.Wanted wanted, Path to, Consumer<List<Integer>> done, Consumer<String> failed) {
        List<SavedFile> files = wanted.saved().files();
        order(wanted.rank(), line -> new Receiving(loop, line, new PartWriter(to, files, false)), done, failed)
                .say(
                        Line.Word.RESTORE,
                        out -> wanted.id().write(out).number(wanted.rank().rank()));
    }

    private Line order(
            ProcessName rank, Function<Line, Transfer> open, Consumer<List<Integer>> done, Consumer<String> failed) {
        Line line = new Line(messenger, 0, Line.TO_HEAD, nextTransfer++);
        orders.put(line.transfer(), new Order(rank, line, open, done, failed));
        return line;
    }

    void received(WireReader in) {
        Order order = orders.get(in.number());
        if (order == null) {
            return;
        }
        Line.Word word = in.choice(Line.Word.class);
        if (word == Line.Word.START) {
            order.transfer = order.open.apply(order.line);
            order.transfer.start(
                    sums -> end(order).done.accept(sums),
                    why -> end(order).failed.accept(why));
        } else if (word == Line.Word.FAILED) {
            end(order).failed.accept("on the head: " + in.text());
        } else if (order.transfer != null) {
            order.transfer.heard(word, in);
        }
    }

    private Order end(Order order) {
        orders.remove(order.line.transfer());
        if (order.transfer != null) {
            order.transfer.stop();
        }
        return order;
    }

    void drop(ProcessName rank) {
        for (Order order : List.copyOf(orders.values())) {
            if (order.rank.equals(rank)) {
                end(order).line.fail("the rank has ended");
            }
        }
    }
}
