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

    private final UserInput source;
    private final boolean restarts;
    private final boolean readsFileAgain;
    private final long limit;
    private final InputBudget budget;
    /** By offset, all that has been read. Once it is {@link #incomplete}, only what a reader has yet to take. */
    private final NavigableMap<Long, Bytes> kept = new TreeMap<>();

    private final List<Reader> readers = new ArrayList<>();
    private long length;
    private long budgeted;
    private boolean awaitsSource;
    private boolean incomplete;
    private boolean overBudget;
    private boolean ended;
    private @Nullable String failure;

    /** {@code limit} is the most bytes of a pipe that are kept, for a job that {@code restarts}. */
    public JobInput(UserInput source, boolean restarts, long limit, InputBudget budget) {
        this.budget = budget;
        this.source = source;
        this.restarts = restarts;
        this.readsFileAgain = restarts && source.isFile();
        this.limit = restarts ? limit : 0;
    }

    /** Whether a rank may have the input itself. What it reads of a pipe could not be kept. */
    public boolean mayBeLent() {
        return (readsFileAgain || !restarts) && source.mayBeInherited();
    }

    /** Returns whether a rank on the head's machine may now have the input itself, and makes it ready for that. */
    public boolean lendToRank() {
        if (!mayBeLent()) {
            return false;
        }
        if (readsFileAgain) {
            source.rewind();
        } else {
            incomplete = true;
        }
        return true;
    }

    /** Refuses unless a rank that starts now can be given all of it. */
    public void requireWhole() {
        if (incomplete) {
            throw new Refusal(
                    "cannot restart: " + whyIncomplete(),
                    "Give the input as a file (< FILE), which can be read again, or raise --mca "
                            + Frameworks.INPUT_LIMIT.name() + " BYTES.");
        }
    }

    private String whyIncomplete() {
        if (overBudget) {
            return "this job's piped input was not kept, since the jobs of its DVM together keep at most "
                    + InputBudget.SHARES * limit + " bytes";
        }
        return restarts
                ? "more than " + limit + " bytes of standard input have been read, and no more of a pipe is kept"
                : "standard input was not kept, since the errmgr said that it restarts no rank";
    }

    /** Returns a reader at the start, or refuses. Its callbacks get bytes, or none at the end, or else a problem. */
    Reader open(Consumer<Bytes> taker, Consumer<Refusal> refused) {
        requireWhole();
        Reader reader = new Reader(taker, refused);
        readers.add(reader);
        return reader;
    }

    /** Answers the readers that wait. Past the limit, the fastest is held back so that the slowest misses nothing. */
    private void serve() {
        List.copyOf(readers).forEach(Reader::answer);
        long slowest = length;
        boolean wanted = false;
        for (Reader reader : readers) {
            slowest = Math.min(slowest, reader.offset);
            wanted |= reader.waits;
        }
        if (incomplete) {
            kept.headMap(slowest == length ? length : requireNonNull(kept.floorKey(slowest)))
                    .clear();
        }
        if (wanted && !awaitsSource && length - slowest <= limit) {
            awaitsSource = true;
            source.read(this::arrived, this::broke);
        }
    }

    private void arrived(Bytes data) {
        Map.Entry<Long, Bytes> last = kept.lastEntry();
        if (last != null && last.getValue().length() + data.length() <= SMALL_BYTES) {
            kept.put(last.getKey(), Bytes.join(List.of(last.getValue(), data)));
        } else {
            kept.put(length, data);
        }
        length += data.length();
        if (!incomplete) {
            budgeted += data.length();
            overBudget = !budget.add(data.length(), limit) && !data.isEmpty() && length <= limit;
            if (overBudget || length > limit) {
                stopKeeping();
            }
        }
        ended = data.isEmpty();
        awaitsSource = false;
        serve();
    }

    /** From now on no rank can be given it from the start. */
    public void stopKeeping() {
        incomplete = true;
        budget.remove(budgeted);
        budgeted = 0;
    }

    private void broke(String why) {
        failure = why;
        serve();
    }

    /** The place of one launch in the input. */
    final class Reader {
        private final Consumer<Bytes> taker;
        private final Consumer<Refusal> refused;
        private long offset;
        private boolean waits;

        private Reader(Consumer<Bytes> taker, Consumer<Refusal> refused) {
            this.taker = taker;
            this.refused = refused;
        }

        /** Asks for the next bytes. The caller waits for each answer. */
        void next() {
            if (readsFileAgain) {
                source.readAt(offset, this::give, this::fail);
            } else {
                waits = true;
                serve();
            }
        }

        /** It no longer holds back the others. */
        void close() {
            if (readers.remove(this) && !readsFileAgain) {
                serve();
            }
        }

        private void answer() {
            if (waits && offset < length) {
                Map.Entry<Long, Bytes> piece = requireNonNull(kept.floorEntry(offset));
                give(piece.getValue().slice((int) (offset - piece.getKey())));
            } else if (waits && failure != null) {
                fail(failure);
            } else if (waits && ended) {
                give(Bytes.EMPTY);
            }
        }

        private void give(Bytes data) {
            waits = false;
            offset += data.length();
            taker.accept(data);
        }

        private void fail(String why) {
            waits = false;
            refused.accept(new Refusal(
                    "cannot read standard input: " + why,
                    "Check where it comes from. If the job needs none, add --stdin none."));
        }
    }
}
