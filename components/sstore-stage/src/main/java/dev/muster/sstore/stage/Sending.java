package dev.muster.sstore.stage;

import dev.muster.core.Loop;
import dev.muster.core.WireReader;
import dev.muster.snapshots.PartReader;
import java.util.List;
import java.util.function.Consumer;

/** Reads and sends a piece for each credit. */
final class Sending extends Transfer {
    private final PartReader reader;
    private long unread;
    private boolean ending;
    private List<Integer> checksums = List.of();

    Sending(Loop loop, Line line, PartReader reader) {
        super(loop, line, reader);
        this.reader = reader;
        this.unread = reader.pieces();
    }

    @Override
    void start(Consumer<List<Integer>> done, Consumer<String> failed) {
        super.start(done, failed);
        for (int i = 0; i < WINDOW; i++) {
            sendNext();
        }
    }

    @Override
    void heard(Line.Word word, WireReader body) {
        if (word == Line.Word.CREDIT) {
            sendNext();
        } else if (word == Line.Word.DONE) {
            succeed(checksums);
        }
    }

    private void sendNext() {
        if (unread > 0) {
            unread--;
            errands.run(reader::next, piece -> line.say(Line.Word.PIECE, out -> out.rest(piece)), this::fail);
        } else if (!ending) {
            ending = true;
            errands.run(reader::finish, this::sendEnd, this::fail);
        }
    }

    private void sendEnd(List<Integer> read) {
        checksums = read;
        line.say(Line.Word.END, out -> out.list(read, (to, sum) -> to.number(Integer.toUnsignedLong(sum))));
    }
}
