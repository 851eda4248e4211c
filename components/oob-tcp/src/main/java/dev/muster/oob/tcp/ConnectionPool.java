package dev.muster.oob.tcp;

import dev.muster.core.Loop;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the connections within the limit by closing the least recently used idle ones. A dial waits for a place. A peer
 * that calls is let in at once and room is made afterwards, or two full pools would wait for each other.
 */
final class ConnectionPool {
    /** With no place free for this long, the peers that hold them may be stopped or dead, and no longer count. */
    static final Duration STALL = Duration.ofMillis(250);

    private final Loop loop;
    private final int limit;
    private final LinkedHashSet<Peer> waiting = new LinkedHashSet<>();
    private final Set<Peer> dialling = new HashSet<>();
    private final LinkedHashSet<Peer> openByLastUse = new LinkedHashSet<>();
    private final Set<Peer> closing = new HashSet<>();
    private Loop.@Nullable Timer stall;
    private boolean reviewPosted;

    ConnectionPool(Loop loop, int limit) {
        this.loop = loop;
        this.limit = limit;
    }

    void awaitPlace(Peer peer) {
        waiting.add(peer);
        balance();
    }

    void opened(Peer peer) {
        openByLastUse.add(peer);
        review();
    }

    void used(Peer peer) {
        if (openByLastUse.contains(peer)) {
            openByLastUse.addLast(peer);
        }
    }

    void closing(Peer peer) {
        if (openByLastUse.remove(peer)) {
            closing.add(peer);
        }
    }

    void forget(Peer peer) {
        waiting.remove(peer);
        dialling.remove(peer);
        openByLastUse.remove(peer);
        closing.remove(peer);
        if (waiting.isEmpty()) {
            cancelStall();
        }
        review();
    }

    /** Looks again, on a later turn, if a place is wanted. */
    void review() {
        if (!reviewPosted && (excess() > 0 || !waiting.isEmpty())) {
            reviewPosted = true;
            loop.post(() -> {
                reviewPosted = false;
                balance();
            });
        }
    }

    private int excess() {
        return waiting.size() + dialling.size() + openByLastUse.size() - limit;
    }

    private void balance() {
        while (!waiting.isEmpty() && dialling.size() + openByLastUse.size() + closing.size() < limit) {
            cancelStall();
            Peer next = waiting.removeFirst();
            dialling.add(next);
            next.dial();
        }
        if (excess() > 0) {
            for (Peer peer : List.copyOf(openByLastUse)) {
                if (excess() > 0 && peer.isIdle()) {
                    closing(peer);
                    peer.leave();
                }
            }
        }
        if (!waiting.isEmpty() && stall == null) {
            stall = loop.after(STALL, this::stalled);
        }
    }

    private void stalled() {
        stall = null;
        dialling.clear();
        closing.clear();
        while (openByLastUse.size() >= limit) {
            openByLastUse.removeFirst().leave();
        }
        balance();
    }

    private void cancelStall() {
        if (stall != null) {
            stall.cancel();
            stall = null;
        }
    }
}
