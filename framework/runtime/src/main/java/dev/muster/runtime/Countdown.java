package dev.muster.runtime;

/** Runs an action once it has itself been run a number of times. */
public final class Countdown implements Runnable {
    private final Runnable action;
    private int left;

    public Countdown(int count, Runnable action) {
        this.left = count;
        this.action = action;
    }

    @Override
    public void run() {
        if (--left == 0) {
            action.run();
        }
    }
}
