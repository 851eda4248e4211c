package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.dialect.Dialect;
import dev.muster.dvm.DvmConnection;
import dev.muster.dvm.DvmFolder;
import dev.muster.mca.Selection;
import dev.muster.mca.Settings;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.child.Spawn;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.FdConduit;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.ThisProcess;
import dev.muster.server.node.Invocation;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** A DVM for one batch. Its head stops when its input ends, so it goes with this process however that ends. */
public final class TemporaryDvm implements AutoCloseable {
    /** What the head is told in place of "start". */
    static final String ACTION = "temporary";

    /** The same for the head of {@code muster dvm exec}, which a shell starts. */
    public static final String EXEC = "exec";

    private static final int NAME_BYTES = 2;
    private static final long LOOK_AGAIN_NS = 50_000_000;

    /** A head that takes longer to stop finishes by itself. */
    private static final int STOP_WAIT_MS = 5000;

    private final DvmFolder folder;
    private final String name;
    private final int toHead;
    private final int fromHead;

    private TemporaryDvm(DvmFolder folder, String name, int toHead, int fromHead) {
        this.folder = folder;
        this.name = name;
        this.toHead = toHead;
        this.fromHead = fromHead;
    }

    /**
     * Blocks until every daemon is up, or refuses after the head has said what failed.
     *
     * @param options those of {@code muster dvm start}
     * @param results the batch's file of results
     */
    public static TemporaryDvm start(
            Invocation invocation, DvmFolder folder, List<Bytes> options, Optional<String> results) {
        // A head that was killed together with its batch has left its files.
        List<String> _ = DvmNameLock.sweep(folder);
        String name = results.map(TemporaryDvm::nameStart).orElseGet(() -> "batch-" + random() + random()) + random();
        List<Bytes> command = new ArrayList<>();
        for (String word : List.of(invocation.launcher(), DvmStarter.HEAD_COMMAND, ACTION, "--name", name)) {
            command.add(Bytes.utf8(word));
        }
        command.addAll(options);
        Descriptors.Pair input = Descriptors.pipeToChild();
        Descriptors.Pair output = Descriptors.pipeFromChild();
        int _ = Spawn.start(
                command.getFirst(),
                command,
                invocation.environment(),
                ThisProcess.directory(),
                input.theirs(),
                output.theirs(),
                StandardStreams.ERROR);
        Descriptors.close(input.theirs());
        Descriptors.close(output.theirs());
        TemporaryDvm dvm = new TemporaryDvm(folder, name, input.ours(), output.ours());
        if (!dvm.isUp()) {
            dvm.close();
            throw new Refusal("no job was run, since the daemons did not come up", "'muster doctor' tries each host.");
        }
        return dvm;
    }

    /**
     * Blocks while the DVM of a killed batch with these results is ending its jobs, so that none of them runs twice at once.
     * The caller has locked the results, so no batch that still runs is waited for.
     */
    public static void awaitEarlier(DvmFolder folder, String results) {
        String start = nameStart(results);
        for (boolean said = false;
                DvmNameLock.sweep(folder).stream().anyMatch(name -> name.startsWith(start));
                said = true) {
            if (!said) {
                System.err.print(StandardStreams.prefixed("waiting for the jobs of the last run to end"));
            }
            LockSupport.parkNanos(LOOK_AGAIN_NS);
        }
    }

    private static String nameStart(String results) {
        return "batch-"
                + HexFormat.of()
                        .toHexDigits(FileNames.path(results)
                                .toAbsolutePath()
                                .normalize()
                                .toString()
                                .hashCode());
    }

    private static String random() {
        return HexFormat.of().formatHex(ThisProcess.random(NAME_BYTES).toArray());
    }

    private boolean isUp() {
        boolean _ = Descriptors.await(fromHead, EpollLoop.READABLE, -1);
        return FdConduit.reading(new EpollLoop(), fromHead).read() != null;
    }

    /** Returns a name for the DVM of {@code muster dvm exec}. */
    public static String nameForCommand() {
        return "exec-" + random() + random() + random();
    }

    /** The head's side of {@link #isUp}. {@code libexec/dvm-exec.bash} reads the DVM's name, and its dialect if it has one. */
    static void sayUp(String name, Settings settings) {
        Selection dialect = Selection.parse(Dialect.FRAMEWORK, settings.texts().getOrDefault(Dialect.FRAMEWORK, ""));
        String line = dialect.excludes() ? name : name + " " + dialect.names().getFirst();
        try {
            Descriptors.writeFully(StandardStreams.OUTPUT, Bytes.utf8(line + "\n"));
        } catch (Errno e) {
            // The starter has gone, so the head's input has ended too.
        }
    }

    public DvmConnection connect() {
        return DvmConnection.open(
                folder, name, "Run the batch again. With --results and --resume, it runs only what is left.");
    }

    /** Stops the DVM, and waits until its head has gone. */
    @Override
    public void close() {
        Descriptors.close(toHead);
        boolean _ = Descriptors.await(fromHead, EpollLoop.READABLE, STOP_WAIT_MS);
        Descriptors.close(fromHead);
        if (Files.exists(folder.lock(name))) {
            List<String> _ = DvmNameLock.sweep(folder);
        }
    }
}
