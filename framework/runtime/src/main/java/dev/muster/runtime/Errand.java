package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;

/** What a daemon asks of the head on behalf of {@link OtherJobs}. */
enum Errand {
    SPAWN,
    DESCRIBE,
    PUBLISH,
    LOOKUP,
    UNPUBLISH,
    FENCE,
    ASK,
    /** The answer to another's {@link #ASK}, which gets no reply. */
    ANSWER;

    /** The head's one reply. */
    record Reply(Channel channel, int daemon, long id) {
        void yes(Bytes result) {
            send(true, result);
        }

        void no(String why) {
            send(false, Bytes.utf8(why));
        }

        void send(boolean success, Bytes body) {
            channel.send(
                    daemon,
                    Tags.ERRAND_DONE,
                    Lane.CONTROL,
                    new WireWriter().number(id).flag(success).rest(body).toBytes());
        }
    }
}
