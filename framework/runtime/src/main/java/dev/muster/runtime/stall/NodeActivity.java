package dev.muster.runtime.stall;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.odls.RankSpec;
import dev.muster.runtime.stall.StallMessages.Activity;
import dev.muster.runtime.stall.StallMessages.ReportActivity;
import dev.muster.services.Services;
import dev.muster.services.UserFiles;
import dev.muster.services.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** On a daemon: when the ranks of one launch last showed a sign of life. It looks at files only when the head asks. */
public final class NodeActivity {
    public static final String VARIABLE = "MUSTER_PROGRESS_FILE";

    private final Node node;
    private final List<Bytes> names;
    private final boolean hasRanks;
    private final Worker worker;
    private final WatchedFiles files;
    private Bytes progressFile = Bytes.EMPTY;
    private int unstarted;
    private long aliveNs;
    private long lookedNs;
    private long roundLookedIn = -1;
    private boolean looking;

    /** {@code names} are the values of {@code --stall-file}. */
    public NodeActivity(Node node, List<Bytes> names, int ranks) {
        this.node = node;
        this.names = names;
        hasRanks = ranks > 0;
        unstarted = ranks;
        worker = Services.of(node).newWorker();
        files = new WatchedFiles(node.facility(FileStamps.class));
    }

    /** Makes the file that the node's ranks may touch, and calls back once. */
    public void prepare(Runnable ready, Consumer<Refusal> failed) {
        Scratch scratch = Services.of(node).scratch();
        UserFiles writer = Services.of(node).userFiles();
        Path folder = scratch.reserve(scratch.temporaryFolder());
        scratch.create(folder);
        Bytes file = Bytes.utf8(folder.resolve("progress").toString());
        progressFile = file;
        worker.run(
                () -> writer.create(file).close(),
                ready,
                problem -> failed.accept(new Refusal(
                        "cannot make the file " + file + " for --stall-timeout: " + problem.getMessage(),
                        "Free some room there, or set TMPDIR to a folder that you can write to.")));
    }

    public void setVariable(Environment ofRank) {
        ofRank.set(VARIABLE, progressFile);
    }

    /** Is called just before the ranks start, when their folders are known. */
    public void starting(List<RankSpec> ranks) {
        List<Bytes> all = new ArrayList<>(names);
        all.add(progressFile);
        List<RankSpec> fixed = List.copyOf(ranks);
        Bytes home = Bytes.utf8(node.environment().text("HOME").orElse("/"));
        lookedNs = node.loop().nowNs();
        worker.run(() -> files.add(all, fixed, home), () -> {}, NodeActivity::broken);
    }

    /** A rank has been started, or could not be. */
    public void started() {
        unstarted--;
        sawLife();
    }

    public void sawLife() {
        aliveNs = node.loop().nowNs();
    }

    /** Answers at once, since a file system that hangs may be the very cause of the stall. */
    public Activity answer(ReportActivity question) {
        if (!hasRanks) {
            return new Activity(question.timeout(), true);
        }
        // Preloading, restoring and prologs come before the ranks' start.
        Duration quiet = Duration.ofNanos(unstarted > 0 ? 0 : node.loop().nowNs() - aliveNs);
        if (quiet.compareTo(question.timeout()) >= 0 && question.round() != roundLookedIn && !looking) {
            roundLookedIn = question.round();
            look();
        }
        return new Activity(quiet, !looking);
    }

    private void look() {
        long nowNs = node.loop().nowNs();
        Duration sinceLastLook = Duration.ofNanos(nowNs - lookedNs);
        lookedNs = nowNs;
        looking = true;
        worker.call(
                () -> files.look(sinceLastLook),
                change -> {
                    looking = false;
                    change.ifPresent(
                            age -> aliveNs = Math.max(aliveNs, node.loop().nowNs() - age.toNanos()));
                },
                NodeActivity::broken);
    }

    private static void broken(Exception problem) {
        throw new IllegalStateException("cannot look at the files of --stall-timeout", problem);
    }
}
