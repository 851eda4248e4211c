package dev.muster.runtime.preload;

import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The head's side: it broadcasts each chunk once, and stays within a window of the slowest node. */
public final class PreloadSender {
    static final String CHUNK = "preload";
    static final String CREDIT = "preload.credit";
    static final int WINDOW_CHUNKS = 16;

    private final Messenger channel;
    private final PreloadSource.Reader reader;
    private final Map<Integer, Long> writtenBy = new HashMap<>();

    /** How many daemons have written each number of chunks. */
    private final NavigableMap<Long, Integer> standings = new TreeMap<>();

    private long asked;
    private boolean stopped;

    /** A broadcast on the channel must reach just these daemons. */
    public PreloadSender(Messenger channel, Ranges daemons, PreloadSource.Reader reader) {
        this.channel = channel;
        this.reader = reader;
        for (int daemon : daemons.toArray()) {
            writtenBy.put(daemon, 0L);
        }
        standings.put(0L, daemons.size());
        channel.listen(CREDIT, (daemon, credit) -> {
            if (credit.atEnd()) {
                lost(daemon);
            } else if (withdraw(daemon)) {
                long written = credit.number();
                writtenBy.put(daemon, written);
                standings.merge(written, 1, Integer::sum);
                fillWindow();
            }
        });
        fillWindow();
    }

    /** The others no longer wait for the daemon. */
    public void lost(int daemon) {
        withdraw(daemon);
        fillWindow();
    }

    public void stop() {
        if (!stopped) {
            stopped = true;
            reader.close();
        }
    }

    private boolean withdraw(int daemon) {
        Long written = writtenBy.remove(daemon);
        if (written != null) {
            standings.computeIfPresent(written, (_, count) -> count == 1 ? null : count - 1);
        }
        return written != null;
    }

    private void fillWindow() {
        if (standings.isEmpty()) {
            stop();
        }
        while (!stopped && asked < standings.firstKey() + WINDOW_CHUNKS) {
            long number = asked++;
            reader.next(chunk -> {
                channel.broadcast(
                        CHUNK,
                        Lane.BULK,
                        new WireWriter().number(number).rest(chunk).toBytes());
                if (chunk.isEmpty()) {
                    stop();
                }
            });
        }
    }
}
