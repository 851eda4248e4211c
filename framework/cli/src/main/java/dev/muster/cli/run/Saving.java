package dev.muster.cli.run;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.StoredJob;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Conduit;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.core.WireWriter;
import dev.muster.mca.Selector;
import dev.muster.mca.Setting;
import dev.muster.posix.Signals;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.snapshots.SavedJob;
import dev.muster.server.node.RealNode;
import dev.muster.snapshots.LockedFolder;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.Sstore;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;

/** The snapshots of the job that this process heads. */
public final class Saving {
    private static final Parameter<Duration> EVERY = Parameter.seconds("--checkpoint-every", 0, "");

    public final SavedJob job;
    private final Path folder;

    private Saving(Path folder, SavedJob job) {
        this.folder = folder;
        this.job = job;
    }

    /** For {@code muster run}, whose folder must hold no snapshots. */
    static Saving fresh(RealNode node, Selector selector, JobLine line, StoredJob stored, UserTerminal terminal) {
        String name = Syntax.single(line.lines(), "snapshot-dir")
                .orElseThrow(() -> new Refusal(
                        "--checkpoint-every is given without --snapshot-dir",
                        "Name a folder for the snapshots with --snapshot-dir."));
        Duration period = period(line.lines());
        LockedFolder folder = LockedFolder.open(path(name), node.get(Sstore.KEEP), node.loop());
        if (folder.nextEpoch() > 0) {
            throw new Refusal(
                    name + " holds snapshots of an earlier run",
                    "Go on from them with 'muster restart " + quoted(name) + "', or name another folder.");
        }
        return new Saving(
                folder.path(),
                new SavedJob(node, selector, folder, stored.toLists(), period, Optional.empty(), terminal::say));
    }

    public static Saving resumed(
            RealNode node,
            Selector selector,
            JobLine line,
            StoredJob stored,
            UserTerminal terminal,
            LockedFolder folder,
            Snapshot from) {
        return new Saving(
                folder.path(),
                new SavedJob(
                        node,
                        selector,
                        folder,
                        stored.toLists(),
                        period(line.lines()),
                        Optional.of(from),
                        terminal::say));
    }

    private static Duration period(List<CommandLine> lines) {
        return EVERY.parse(Syntax.single(lines, "checkpoint-every").orElse("0"), Setting.COMMAND_LINE);
    }

    public static Path path(String name) {
        if (name.isEmpty()) {
            throw new Refusal("the snapshot folder has an empty name", "Name a folder.");
        }
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new Refusal("the locale cannot spell the folder '" + name + "'", "Set LC_ALL to C.UTF-8.");
        }
    }

    private static String quoted(String word) {
        return word.matches("[\\w./+:@-]+") ? word : '"' + word.replaceAll("[\"$`\\\\]", "\\\\$0") + '"';
    }

    void attachTo(HeadJob head) {

        job.onFailure(refusal -> head.interrupt(Refusal.EXIT_STATUS, refusal.getMessage()));
    }

    /** Answers {@link CheckpointCommand}. */
    void checkpoint(Conduit client, HeadJob head, boolean stop) {
        job.checkpoint(
                number -> {
                    WireWriter answer = new WireWriter().flag(true).number(number);
                    if (stop) {
                        String resume = "Resume it with: muster restart " + quoted(folder.toString());
                        // The connection ends with this process, which is how the client knows that the folder is free.
                        client.write(
                                answer.text("the job has stopped\n" + resume).toBytes());
                        client.whenWritten(() -> head.interrupt(
                                128 + Signals.TERM,
                                "the job was stopped at snapshot " + number + " by 'muster checkpoint'\n" + resume));
                    } else {
                        client.write(answer.toBytes());
                        client.whenWritten(client::close);
                    }
                },
                (problem, remedy) -> refuse(client, problem, remedy));
    }

    static void refuse(Conduit client, String problem, String remedy) {
        client.write(new WireWriter().flag(false).text(problem).text(remedy).toBytes());
        client.whenWritten(client::close);
    }
}
