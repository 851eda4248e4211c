package dev.muster.sstore.stage;

import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import java.util.function.Consumer;

/** One transfer's messages in one direction. They share a lane, and so keep their order. */
record Line(Messenger messenger, int peer, String tag, long transfer) {
    static final String TO_HEAD = "sstore.stage.up";
    static final String TO_DAEMON = "sstore.stage.down";

    enum Word {
        /** A daemon asks to send a rank's files. */
        SAVE,
        /** A daemon asks for a rank's files. */
        RESTORE,
        /** It is the transfer's turn. */
        START,
        /** The receiver has written a piece, so another may come. */
        CREDIT,
        PIECE,
        /** The sender's checksums, after the last piece. */
        END,
        /** The receiver has all files, and they match. */
        DONE,
        FAILED
    }

    void say(Word word) {
        say(word, _ -> {});
    }

    void say(Word word, Consumer<WireWriter> body) {
        WireWriter out = new WireWriter().number(transfer).choice(word);
        body.accept(out);
        messenger.send(peer, tag, Lane.BULK, out.toBytes());
    }

    void fail(String reason) {
        say(Word.FAILED, out -> out.text(reason));
    }
}
