package dev.muster.plm;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.ExitStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A daemon whose launcher need carry no stream. The briefing goes out in one file, and the daemon's output and exit
 * status come back in another. The launcher's own success says nothing: it may not wait, and OpenPBS's pbsdsh ends with
 * status 0 whatever its task does.
 */
final class FileBriefedDaemon implements StartedDaemon {
    private static final String ENDED = "muster daemon exit ";

    /** Its $0 is the output file. It outlives the daemon to say how that ended. One line, for the sake of csh. */
    private static final String WRAPPER = "[ -O \"${0%/*}\" ] && [ -O \"$0\" ]"
            + " || { echo \"muster: this host has no folder ${0%/*} of yours\" >&2; exit 125; };"
            + " trap : HUP INT TERM; exec </dev/null >>\"$0\" 2>&1;"
            + " \"$@\"; set -- $?; echo; echo " + ENDED + "$1; exit $1";

    private static final long FIRST_PAUSE_MS = 10;
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(2);
    private static final int MAX_KEPT_LINES = 8;

    private final Loop loop;
    private final BriefingFolder folder;
    private final int index;
    private final boolean launcherWaits;
    private final Owner owner;
    private final Deque<String> lastLines = new ArrayDeque<>();
    private @Nullable ChildProcess launcher;
    private boolean launcherRuns;
    /** How the launcher failed, if it did. */
    private @Nullable String failure;

    private Loop.Timer nextRead = Loop.Timer.NONE;
    private long pauseMs = FIRST_PAUSE_MS;
    private long offset;
    private boolean reading;
    private boolean greeted;
    private boolean up;
    private boolean over;

    FileBriefedDaemon(Loop loop, BriefingFolder folder, int index, boolean launcherWaits, Owner owner) {
        this.launcherWaits = launcherWaits;
        this.loop = loop;
        this.folder = folder;
        this.index = index;
        this.owner = owner;
    }

    @Override
    public void start(List<String> command, Bytes briefing) {
        List<String> words = new ArrayList<>(
                List.of("/bin/sh", "-c", WRAPPER, folder.outputFile(index).toString()));
        words.addAll(command);
        words.add(Plm.BRIEFING_OPTION + folder.briefingFile(index));
        words.add(Integer.toString(index));
        // First, so that the deadline covers a file system that hangs.
        Command attempt = owner.attempt(words);
        folder.write(index, briefing, () -> launch(attempt), this::refused);
    }

    private void launch(Command command) {
        if (over) {
            return;
        }
        ChildProcess process;
        try {
            process = owner.run(command.withMergedOutput());
        } catch (Refusal e) {
            refused(e);
            return;
        }
        launcher = process;
        launcherRuns = true;
        process.stream().close();
        process.onExit(exit -> {
            launcherRuns = false;
            failure = exit.succeeded() && !launcherWaits ? null : owner.nameOf(command) + " " + exit;
            if (over) {
                owner.gone();
            } else {
                readSoon();
            }
        });
        readSoon();
    }

    private void refused(Refusal reason) {
        end(CommandStarter.lastWords(reason));
    }

    private void readSoon() {
        pauseMs = FIRST_PAUSE_MS;
        if (!reading) {
            nextRead.cancel();
            read();
        }
    }

    /** No file system tells one host of another's writes, so this asks, less and less often. */
    private void read() {
        // Only a read that begins after the launcher's end has all that the daemon said before it.
        String failed = failure;
        reading = true;
        folder.read(index, offset, text -> {
            reading = false;
            offset += text.length();
            for (String line : text.toString().split("\n", -1)) {
                heard(line.strip());
            }
            // A daemon that is up does not need its launcher, and may be running ranks.
            if (failed != null && !up) {
                end(failed + said());
            }
            if (!over) {
                pauseMs = text.isEmpty() ? Math.min(2 * pauseMs, folder.longestPauseMs()) : FIRST_PAUSE_MS;
                nextRead = loop.after(Duration.ofMillis(pauseMs), this::read);
            }
        });
    }

    private void heard(String line) {
        if (over || line.isEmpty() || owner.takesLine(line)) {
            return;
        }
        if (!greeted && line.equals(Plm.GREETING.strip())) {
            greeted = true;
            owner.greeted(null);
        } else if (line.matches(ENDED + "[0-9]{1,3}")) {
            int status = Integer.parseInt(line.substring(ENDED.length()));
            end("the daemon " + ExitStatus.ofShellStatus(status) + said());
        } else {
            lastLines.add(line);
            if (lastLines.size() > MAX_KEPT_LINES) {
                lastLines.remove();
            }
        }
    }

    private String said() {
        return (launcher == null ? "" : launcher.lastLines())
                + (lastLines.isEmpty() ? "" : "\n  " + String.join("\n  ", lastLines));
    }

    private void end(String how) {
        if (!over) {
            owner.ended(how);
            stop();
            if (launcherRuns) {
                loop.after(TIME_TO_EXIT, this::kill);
            }
        }
    }

    private void stop() {
        if (!over) {
            over = true;
            nextRead.cancel();
            folder.remove(index);
            if (!launcherRuns) {
                owner.gone();
            }
        }
    }

    @Override
    public void cameUp() {
        up = true;
    }

    @Override
    public void close() {
        if (launcher == null) {
            stop();
        } else if (!over) {
            // Even one that has not greeted may be running.
            folder.dismiss(index);
            readSoon();
        }
    }

    @Override
    public String kill() {
        stop();
        if (launcher != null) {
            launcher.kill();
        }
        return said();
    }
}
