package dev.muster.rmcast.carrier;

import java.time.Duration;

/** What a sender knows of one receiver. */
final class Follower {
    /** So that a pause of the sender is not mistaken for a broken network. */
    private static final int MIN_VAIN_REPAIRS = 20;

    final long subscription;
    /** The cost of the messages that were begun before it joined, which it leaves out of its reports. */
    final long costBefore;
    /** The first fragment that it lacks. */
    long next;
    /** At most one poll is under way, so a receiver that is paused gathers none, and is not blamed. */
    boolean polled;

    boolean greeted;

    private int vainRepairs;
    private long stuckSinceNs;

    Follower(long subscription, long next, long costBefore) {
        this.costBefore = costBefore;
        this.subscription = subscription;
        this.next = next;
    }

    /** Returns whether it has got further. */
    boolean update(Status status, long nowNs) {
        greeted = true;
        polled &= !status.answer();
        if (status.next() > next) {
            next = status.next();
            vainRepairs = 0;
            return true;
        }
        if (status.answer() && !status.missing().isEmpty() && vainRepairs++ == 0) {
            stuckSinceNs = nowNs;
        }
        return false;
    }

    boolean isBeyondRepair(Duration patience, long nowNs) {
        return !patience.isZero() && vainRepairs >= MIN_VAIN_REPAIRS && nowNs - stuckSinceNs >= patience.toNanos();
    }
}
