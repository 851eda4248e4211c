package dev.muster.sstore.stage;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.WireReader;
import dev.muster.snapshots.PartWriter;
import java.util.List;

/** Writes each piece, and only then gives its credit back. */
final class Receiving extends Transfer {
    private final PartWriter writer;

    Receiving(Loop loop, Line line, PartWriter writer) {
        super(loop, line, writer);
        this.writer = writer;
    }

    @Override
    void heard(Line.Word word, WireReader body) {
        if (word == Line.Word.PIECE) {
            Bytes piece = body.rest();
            errands.run(
                    () -> {
                        writer.write(piece);
                        return Line.Word.CREDIT;
                    },
                    line::say,
                    this::fail);
        } else if (word == Line.Word.END) {
            List<Integer> checksums = body.list(in -> (int) in.number());
            errands.run(
                    () -> {
                        writer.finish(checksums);
                        return Line.Word.DONE;
                    },
                    answer -> {
                        line.say(answer);
                        succeed(checksums);
                    },
                    this::fail);
        }
    }
}
