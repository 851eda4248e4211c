package dev.muster.pmi.pmix.helper;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.Framing;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.helper.HelperMessage.Kind;
import dev.muster.posix.child.GuardedProcesses;
import dev.muster.posix.child.Guardian;
import dev.muster.posix.child.ScratchFolders;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.signal.Signals;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.ExitStatus;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;

/** A helper as its daemon sees it. There is one for each libpmix in use, and all of this runs on the daemon's loop. */
public final class HelperProcess {
    public static final Parameter<Integer> JOBS_EACH = Parameter.integer(
            "pmi_pmix_helper_jobs",
            500,
            1,
            Integer.MAX_VALUE,
            "After this many jobs, a process that runs libpmix for a daemon is replaced as soon as it has none");

    private static final String HOME = "muster.home";
    private static final Duration MAX_IDLE = Duration.ofMinutes(5);
    private static final Duration TIME_TO_END = Duration.ofSeconds(5);
    private static final Map<String, HelperProcess> BY_LIBRARY = new HashMap<>();

    /** One job's use of the helper. */
    public final class Use {
        private final int number = ++jobsTaken;
        private final DaemonSide daemon;
        private final CallEndpoint calls = new CallEndpoint(call -> {
            send(new HelperMessage(Kind.CALL, number, call));
            return Bytes.EMPTY;
        });
        private final HelperSide session = calls.otherRoot(HelperSide.class);
        private boolean ended;

        private Use(DaemonSide daemon) {
            this.daemon = daemon;
            calls.offerRoot(DaemonSide.class, daemon);
        }

        public HelperSide session() {
            return session;
        }

        /** Call it after the session's {@code close}. Open questions are still answered. */
        public void end() {
            ended = true;
            calls.takeOnlyCallbacks();
            send(new HelperMessage(Kind.END, number));
        }
    }

    private final EpollLoop loop;
    private final Logger log;
    private final String library;
    private final ScratchFolders.Part files;
    private final ChildProcess process;
    private final Framing framing = new Framing(HelperMessage.MAX_BYTES);
    private final Map<Integer, Use> uses = new HashMap<>();
    private Loop.Timer deadline = Loop.Timer.NONE;
    private int jobsTaken;
    private boolean wornOut;
    private boolean gone;

    private HelperProcess(Node node, String library) {
        this.library = library;
        loop = node.facility(EpollLoop.class);
        log = node.log(Pmi.FRAMEWORK);
        files = node.facility(ScratchFolders.class).part();
        Path folder = files.reserve(files.temporaryFolder());
        files.create(folder);
        ThisProcess.leaveRemovedFolder();
        // Not the job's own service for processes, since this one outlasts the job.
        process = new GuardedProcesses(loop, node.facility(Guardian.class), node.environment())
                .start(Command.of(List.of(
                        // A copy on a host without bash has another script.
                        System.getProperty("muster.launcher", System.getProperty(HOME) + "/bin/muster"),
                        "pmix-helper",
                        System.getProperty("java.home"),
                        folder.toString())));
        process.stream().onReadable(this::read);
        process.onErrorLine(line -> {
            // That line is for the report of a crash. A temporary DVM's errors go to its user.
            if (!line.startsWith(Library.LOADED)) {
                System.err.println(line);
            }
            return false;
        });
        process.onExit(this::exited);
        log.info("started a process for {}", library);
    }

    /** A helper is started by the script of an installation, which a program that embeds Muster may lack. */
    public static boolean canStart() {
        return System.getProperty(HOME) != null;
    }

    /** Opens the job in the helper for its libpmix, which is started if none runs. Or refuses. */
    public static Use open(Node node, String library, DaemonSide job) {
        HelperProcess helper = BY_LIBRARY.computeIfAbsent(library, file -> new HelperProcess(node, file));
        Use use = helper.new Use(job);
        helper.deadline.cancel();
        helper.wornOut |= use.number >= node.get(JOBS_EACH);
        helper.uses.put(use.number, use);
        helper.send(new HelperMessage(Kind.OPEN, use.number));
        return use;
    }

    private void send(HelperMessage message) {
        if (!gone) {
            process.stream().write(message.framed());
        }
    }

    private void read() {
        Bytes more = process.stream().read();
        ByteBuffer input = (more == null ? Bytes.EMPTY : more).asBuffer();
        try {
            for (Bytes message = framing.next(input); message != null; message = framing.next(input)) {
                receive(HelperMessage.of(message));
            }
        } catch (ProtocolException | RuntimeException e) {
            // Its memory may be damaged, which must not reach the daemon's other jobs.
            log.info("the process for {} is killed: {}", library, e.toString());
            process.stream().onReadable(null);
            process.kill();
        }
    }

    private void receive(HelperMessage message) {
        if (message.kind() == Kind.CALL) {
            send(answer(message));
            return;
        }
        uses.remove(message.job());
        wornOut |= message.kind() == Kind.END_OF_SERVICE;
        if (uses.isEmpty() && wornOut) {
            retire();
        } else if (uses.isEmpty()) {
            deadline = loop.after(MAX_IDLE, this::retire);
        }
    }

    private HelperMessage answer(HelperMessage call) {
        Use use = uses.get(call.job());
        try {
            return new HelperMessage(Kind.RESULT, call.job(), use == null ? Bytes.EMPTY : use.calls.serve(call.body()));
        } catch (RuntimeException e) {
            return new HelperMessage(
                    Kind.REFUSAL, call.job(), Bytes.utf8(Library.explain(e).getMessage()));
        }
    }

    private void retire() {
        log.info("ending the process for {} after {} jobs", library, jobsTaken);
        BY_LIBRARY.remove(library, this);
        process.stream().closeOutput();
        deadline = loop.after(TIME_TO_END, process::kill);
    }

    private void exited(ExitStatus exit) {
        gone = true;
        BY_LIBRARY.remove(library, this);
        deadline.cancel();
        process.stream().close();
        files.removeAll();
        // The helper's JVM answers every fault with an abort.
        Refusal reason = exit.signal() == Signals.ABRT
                ? Library.crashed(library, process.lastLines())
                : new Refusal(
                        "the process that runs libpmix (" + library + ") " + exit + process.lastLines(),
                        "Check what ended it, such as a lack of memory, and run the job again.");
        for (Use use : List.copyOf(uses.values())) {
            if (!use.ended) {
                use.daemon.host().fail(reason);
            }
        }
        uses.clear();
    }
}
