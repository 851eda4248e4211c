package dev.muster.runtime.launch;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.UserInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job's standard input, which each restarted rank gets again from its start: a file is read again, and a pipe is kept. */
public final class JobInput {
    /** Shorter pieces are joined, so that a slow writer's bytes take little more memory than their count. */
    private static final int SMALL_BYTES = 4096;

    private record Read(Consumer<Bytes> taker, Consumer<String> failed) {}

    private final UserInput source;
    private final boolean restarts;
    private final boolean readsFileAgain;
    private final long limit;
    /** By offset, all that has been read, unless it is {@link #incomplete}. */
    private final NavigableMap<Long, Bytes> kept = new TreeMap<>();

    private List<Read> waiting = new ArrayList<>();
    private long length;
    private boolean incomplete;
    private boolean ended;
    private @Nullable String failure;

    /** {@code limit} is the most bytes of a pipe that are kept, for a job that {@code restarts}. */
    public JobInput(UserInput source, boolean restarts, long limit) {
        this.source = source;
        this.restarts = restarts;
        this.readsFileAgain = restarts && source.isFile();
        this.limit = restarts ? limit : 0;
    }

    /** Returns whether a rank on the head may now have the input itself. What it reads of a pipe there could not be kept. */
    public boolean lendToRank() {
        if (readsFileAgain) {
            source.rewind();
        } else if (!restarts) {
            incomplete = true;
        }
        return readsFileAgain || !restarts;
    }

    /** Refuses unless a rank that starts now can be given all of it. */
    public void requireWhole() {
        if (incomplete) {
            throw new Refusal("cannot restart: " + whyIncomplete(), remedy());
        }
    }

    private String whyIncomplete() {
        return restarts
                ? "more than " + limit + " bytes of standard input have been read, and no more of a pipe is kept"
                : "standard input was not kept, since the errmgr said that it restarts no rank";
    }

    private static String remedy() {
        return "Give the input as a file (< FILE), which can be read again, or raise --mca "
                + Frameworks.INPUT_LIMIT.name() + " BYTES.";
    }

    /** Gives the bytes at the offset, or none at the end, or else a problem and its remedy. */
    void read(long offset, Consumer<Bytes> taker, Consumer<Refusal> refused) {
        Consumer<String> failed = why -> refused.accept(new Refusal(
                "cannot read standard input: " + why,
                "Check where it comes from. If the job needs none, add --stdin none."));
        if (readsFileAgain) {
            source.readAt(offset, taker, failed);
        } else if (offset < length && incomplete) {
            refused.accept(new Refusal("a restarted rank cannot get its input again: " + whyIncomplete(), remedy()));
        } else if (offset < length) {
            Map.Entry<Long, Bytes> piece = requireNonNull(kept.floorEntry(offset));
            taker.accept(piece.getValue().slice((int) (offset - piece.getKey())));
        } else if (failure != null) {
            failed.accept(failure);
        } else if (ended) {
            taker.accept(Bytes.EMPTY);
        } else {
            waiting.add(new Read(taker, failed));
            if (waiting.size() == 1) {
                source.read(this::arrived, this::broke);
            }
        }
    }

    private void arrived(Bytes data) {
        Map.Entry<Long, Bytes> last = kept.lastEntry();
        if (incomplete || length + data.length() > limit) {
            incomplete = true;
            kept.clear();
        } else if (last != null && last.getValue().length() + data.length() <= SMALL_BYTES) {
            kept.put(last.getKey(), Bytes.join(List.of(last.getValue(), data)));
        } else {
            kept.put(length, data);
        }
        length += data.length();
        ended = data.isEmpty();
        takeWaiting().forEach(read -> read.taker.accept(data));
    }

    private void broke(String why) {
        failure = why;
        takeWaiting().forEach(read -> read.failed.accept(why));
    }

    private List<Read> takeWaiting() {
        List<Read> reads = waiting;
        waiting = new ArrayList<>();
        return reads;
    }
}
