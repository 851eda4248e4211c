package dev.muster.posix.process;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What components must do before the process ends. It ends at once, with no shutdown hook. */
public final class AtExit {
    private static final Queue<Runnable> TASKS = new ConcurrentLinkedQueue<>();

    private AtExit() {}

    /** The task runs once the loop has stopped, while the process's folders still exist. It must bound its own waits. */
    public static void add(Runnable task) {
        TASKS.add(task);
    }

    public static void run() {
        for (Runnable task = TASKS.poll(); task != null; task = TASKS.poll()) {
            task.run();
        }
    }
}
