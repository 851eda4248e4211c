package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.dvm.ControlMessages.ErrorText;
import dev.muster.dvm.ControlMessages.LastErrorText;
import dev.muster.dvm.ControlMessages.LastNotice;
import dev.muster.dvm.ControlMessages.Notice;
import dev.muster.dvm.ControlMessages.RanksOutput;
import dev.muster.dvm.ControlMessages.ShowProgress;
import dev.muster.dvm.ControlMessages.Tail;
import dev.muster.posix.io.StandardStreams;
import java.util.function.Consumer;

/** Turns a job's notices and progress into plain bytes for a minimal client, which writes what it gets. */
final class NoticeFormatter {
    private static final String ERASE_LINE = "\r\033[K";

    private final boolean joined;
    private final Consumer<Record> client;
    private boolean errorInMidLine;
    private boolean progressShown;

    /** {@code joined} says whether the client's output and errors lead to the same place. */
    NoticeFormatter(boolean joined, Consumer<Record> client) {
        this.joined = joined;
        this.client = client;
    }

    /** Takes each message for the client. */
    void send(Record message) {
        switch (message) {
            case RanksOutput output -> {
                eraseProgress();
                Bytes data = output.data().bytes();
                if (!data.isEmpty() && (joined || output.stream() == StandardStreams.ERROR)) {
                    errorInMidLine = !data.endsWith('\n');
                }
                client.accept(output);
            }
            case Notice notice -> {
                eraseProgress();
                client.accept(new ErrorText(spoken(notice.text())));
                errorInMidLine = false;
            }
            case LastNotice notice -> client.accept(new LastErrorText(spoken(notice.text())));
            case ShowProgress progress -> {
                eraseProgress();
                progressShown = !errorInMidLine && !progress.line().bytes().isEmpty();
                if (progressShown) {
                    client.accept(new ErrorText(new Tail("muster: " + progress.line())));
                }
            }
            default -> client.accept(message);
        }
    }

    private void eraseProgress() {
        if (progressShown) {
            progressShown = false;
            client.accept(new ErrorText(new Tail(ERASE_LINE)));
        }
    }

    private Tail spoken(Tail text) {
        return new Tail((errorInMidLine ? "\n" : "") + StandardStreams.prefixed(text.toString()));
    }
}
