package dev.muster.server.top;

import dev.muster.core.Bytes;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.SingleKeys;
import dev.muster.posix.Terminals;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.signal.Signals;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Shows a view of jobs on the whole terminal until they end or the user leaves. Heads are asked on another thread, so keys and
 * signals work while one is silent.
 */
public final class LiveScreen {
    /** All calls come on the thread that runs the screen. */
    public interface View {
        void show(List<JobLoad> jobs);

        /** Takes a character, or the escape sequence of a key. */
        void pressed(String key);

        /** Returns at most that many lines, with no more columns. */
        List<String> lines(int rows, int columns);
    }

    private static final int INPUT = 0;
    private static final int WINCH = 28;
    private static final int USUAL_ROWS = 24;
    private static final int USUAL_COLUMNS = 80;
    private static final Pattern KEY = Pattern.compile("(?s)\033\\[[0-9;]*.|\033O.|.");

    /** The alternate screen, with no cursor. Lines do not wrap there, since a character may take two columns. */
    private static final String ENTER = "\033[?1049h\033[?25l\033[?7l";

    private static final String LEAVE = "\033[?7h\033[?25h\033[?1049l";

    /** The first figures are averages since each rank's start, so current ones follow soon. */
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);

    private final View view;
    private final SingleKeys keys = new SingleKeys(INPUT);
    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
    private OptionalInt status = OptionalInt.empty();
    private boolean jobsEnded;
    private boolean entered;

    public LiveScreen(View view) {
        this.view = view;
    }

    /** Whether standard output is a terminal that can be drawn on. */
    public static boolean isPossible() {
        return Terminals.isTerminal(StandardStreams.OUTPUT)
                && !"dumb".equals(System.getenv("TERM"))
                && !Terminals.isInBackground(StandardStreams.OUTPUT);
    }

    /** Returns the exit status, with the terminal as it was found. */
    public int run(Supplier<List<JobLoad>> look, Duration interval) throws InterruptedException {
        for (int signal : List.of(Signals.INT, Signals.TERM, Signals.HUP, Signals.QUIT)) {
            Signals.handle(signal, () -> events.add(() -> status = OptionalInt.of(128 + signal)));
        }
        Signals.handle(WINCH, () -> events.add(() -> {}));
        Signals.handle(Signals.TSTP, () -> events.add(this::suspend));
        try {
            enter();
            start("muster-top-heads", () -> keepLooking(look, interval));
            if (Terminals.isTerminal(INPUT)) {
                start("muster-top-keys", this::readKeys);
            }
            while (status.isEmpty()) {
                draw();
                for (Runnable event = events.take(); event != null && status.isEmpty(); event = events.poll()) {
                    event.run();
                }
            }
        } finally {
            leave();
        }
        return status.getAsInt();
    }

    /** Whether {@link #run} has returned because no job is left. */
    public boolean haveJobsEnded() {
        return jobsEnded;
    }

    private void start(String name, Runnable work) {
        Thread.ofPlatform()
                .name(name)
                .daemon()
                .uncaughtExceptionHandler((_, problem) -> events.add(() -> {
                    throw problem instanceof RuntimeException known ? known : new IllegalStateException(problem);
                }))
                .start(work);
    }

    private void keepLooking(Supplier<List<JobLoad>> look, Duration interval) {
        Duration pause = interval.compareTo(FIRST_PAUSE) < 0 ? interval : FIRST_PAUSE;
        try {
            for (List<JobLoad> jobs = look.get(); !jobs.isEmpty(); jobs = look.get()) {
                List<JobLoad> seen = jobs;
                events.add(() -> view.show(seen));
                Thread.sleep(pause);
                pause = interval;
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        events.add(() -> {
            jobsEnded = true;
            status = OptionalInt.of(0);
        });
    }

    private void readKeys() {
        for (Bytes typed = keys.read(); !typed.isEmpty(); typed = keys.read()) {
            KEY.matcher(typed.toLatin1()).results().forEach(key -> events.add(() -> pressed(key.group())));
        }
    }

    private void pressed(String key) {
        if (key.equalsIgnoreCase("q")) {
            status = OptionalInt.of(0);
        } else {
            view.pressed(key);
        }
    }

    private void suspend() {
        leave();
        Signals.stopSelf();
        if (Terminals.isInBackground(StandardStreams.OUTPUT)) {
            // After "bg" or "kill %1" the terminal is the shell's, and there is nowhere to draw.
            status = OptionalInt.of(0);
        } else {
            enter();
        }
    }

    private void enter() {
        entered = true;
        keys.begin();
        write(ENTER);
    }

    private void leave() {
        if (entered) {
            entered = false;
            write(LEAVE);
            keys.end();
        }
    }

    private void draw() {
        int size = Terminals.size(StandardStreams.OUTPUT).orElse(0);
        int rows = (size & 0xFFFF) == 0 ? USUAL_ROWS : size & 0xFFFF;
        int columns = size >>> 16 == 0 ? USUAL_COLUMNS : size >>> 16;
        List<String> lines = view.lines(rows, columns);
        StringBuilder screen = new StringBuilder();
        for (int row = 0; row < rows; row++) {
            screen.append("\033[").append(row + 1).append(";1H\033[K").append(row < lines.size() ? lines.get(row) : "");
        }
        write(screen.toString());
    }

    private void write(String text) {
        try {
            Descriptors.writeFully(StandardStreams.OUTPUT, Bytes.utf8(text));
        } catch (Errno e) {
            // The terminal is gone.
            status = OptionalInt.of(128 + Signals.HUP);
        }
    }
}
