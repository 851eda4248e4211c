package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.HostGpus;
import dev.muster.dvm.DvmFolder;
import dev.muster.dvm.DvmHost;
import dev.muster.mca.Selector;
import dev.muster.mca.Setting;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Libc;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.CpuLoad;
import dev.muster.posix.process.DescriptorLimit;
import dev.muster.posix.process.InheritedState;
import dev.muster.posix.process.OtherProcess;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.signal.Signals;
import dev.muster.posix.socket.Sockets;
import dev.muster.runtime.head.Head;
import dev.muster.runtime.hooks.SelectedHook;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.server.control.ClientConnection;
import dev.muster.server.job.Caller;
import dev.muster.server.job.ControlSocketQuota;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import dev.muster.server.node.RealNode;
import dev.muster.server.node.ThisMachine;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The process that is a DVM's head: it starts the daemons, and then serves clients until it is stopped. */
public final class DvmServer {
    private static final int MAX_JOBS = 100_000;
    private static final int MAX_CLIENTS = 10_000;
    private static final int MAX_LISTED_JOBS = 1000;

    /** How long a DVM that stops waits for clients to take their results. */
    private static final Duration TIME_FOR_CLIENTS = Duration.ofSeconds(5);

    private final Invocation invocation;
    private final String name;
    private final DvmFolder folder;
    private final Configuration configuration;
    private final RequestParser parser;
    private final RealNode node;

    /** Whether it ends with the process that started it, and logs to that one's standard error. */
    private final boolean temporary;

    /** It is there only for {@code muster dvm exec}, whose user may see no message of a job. */
    private final @Nullable ExecSummary summary;

    private final Head head;
    private final ControlSocketQuota controls;
    private final int maxClients;
    private final Set<ClientSession> sessions = new HashSet<>();
    private final Map<Bytes, ClientJob> reportWriters = new HashMap<>();

    /** The clients to which a DVM that has stopped still has something to write. */
    private final Set<ClientSession> unflushed = new HashSet<>();

    private final List<Runnable> awaitingStop = new ArrayList<>();
    private @Nullable DvmNameLock nameLock;
    private @Nullable InheritedState ownState;
    private int jobs;
    private boolean up;
    private boolean starterLeft;
    private boolean over;

    private DvmServer(Invocation invocation, DvmRequest start, Configuration configuration, RequestParser parser) {
        this.invocation = invocation;
        name = start.name();
        temporary = start.action().equals(TemporaryDvm.ACTION) || start.action().equals(TemporaryDvm.EXEC);
        summary = start.action().equals(TemporaryDvm.EXEC) ? new ExecSummary() : null;
        this.configuration = configuration;
        this.parser = parser;
        folder = new DvmFolder();
        node = invocation.openNode(0, configuration.settings());

        Selector selector = configuration.selector(node);
        // Settings that would have every job refused are refused now.
        List<SelectedHook> _ = SelectedHook.allOf(selector);
        head = new Head(node, selector, invocation.installationForDvm(), new ThisMachine(node, selector), this::log);
        head.pool().overcommitBy(new CpuLoad()::sinceLastCall);
        long descriptors = DescriptorLimit.raise();
        maxClients = (int) Math.min(MAX_CLIENTS, descriptors / 4);
        controls = new ControlSocketQuota((int) Math.min(MAX_LISTED_JOBS, descriptors / 8));
    }

    /** Returns the exit status, once the DVM has stopped. */
    public static int run(Invocation invocation, DvmRequest start, Configuration configuration, RequestParser parser) {
        if (start.action().equals(TemporaryDvm.EXEC)) {
            // Ctrl-C is for the command, which may well go on.
            ThisProcess.startSession();
        }
        DvmServer server = new DvmServer(invocation, start, configuration, parser);
        PlacementRequest hosts = start.hosts(Caller.SELF);
        server.nameLock = DvmNameLock.take(server.folder, server.name);
        try {
            server.serve(hosts);
        } finally {
            server.releaseName();
        }
        return server.up ? 0 : Refusal.EXIT_STATUS;
    }

    private void serve(PlacementRequest hosts) {
        EpollLoop loop = node.loop();
        int listener = Sockets.listenOnPath(folder.socket(name).toString());
        loop.watch(listener, EpollLoop.READABLE, () -> {
            try {
                accept(listener);
            } catch (RuntimeException e) {
                // It concerns no job.
                log(invocation.explain(e));
            }
        });
        for (int signal : new int[] {Signals.INT, Signals.TERM, Signals.HUP}) {
            Signals.handle(signal, loop, () -> {
                head.allocation().headTerminated();
                stop(() -> {});
            });
        }
        head.allocation().onStepsTerminated(() -> stop(() -> {}));
        loop.post(head.allocation()::open);
        loop.watch(0, EpollLoop.READABLE, () -> {
            loop.unwatch(0);
            starterLeft = true;
            if (summary != null) {
                int unfinished = sessions.stream()
                        .mapToInt(session -> session.jobs().size())
                        .sum();
                summary.messages(unfinished).forEach(this::log);
            }
            // A stop on top of a client's leaving would end its jobs twice, and so without their grace.
            List.copyOf(sessions).stream()
                    .filter(session -> !session.jobs().isEmpty())
                    .forEach(session -> session.connection().close());
            stopWhenIdle();
        });
        loop.post(() -> head.pool().add(hosts, temporary ? this::announce : this::detach, this::cannotStart));
        while (!over) {
            try {
                loop.run();
            } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
                if (!awaitingStop.isEmpty()) {
                    throw e;
                } else if (up) {
                    failJobsUnderWay(e);
                } else {
                    cannotStart(e);
                }
            }
        }
    }

    String name() {
        return name;
    }

    /** It is not known which job the failed task belonged to, and that job would wait for ever. */
    private void failJobsUnderWay(Throwable problem) {
        String why = invocation.explain(problem);
        log(why);
        for (ClientSession session : List.copyOf(sessions)) {
            session.jobs().forEach(job -> job.failUnlessWaiting(why));
        }
    }

    private void cannotStart(Throwable why) {
        if (awaitingStop.isEmpty()) {
            log(invocation.explain(why));
            stop(() -> {});
        }
    }

    /** Tells the process that started it that it is up. */
    private void announce() {
        if (awaitingStop.isEmpty()) {
            up = true;
            TemporaryDvm.sayUp(name, configuration.settings());
        }
    }

    /** Lets go of the streams that lead to {@code muster dvm start}. */
    private void detach() {
        if (!awaitingStop.isEmpty()) {
            return;
        }
        int log = Descriptors.open(
                Bytes.utf8(folder.log(name).toString()),
                Descriptors.WRITE_ONLY | Descriptors.CREATE | Descriptors.TRUNCATE | Descriptors.APPEND);
        int nothing = Descriptors.openNull();
        node.loop().unwatch(0);
        up = true;
        invocation.logBugsTo(this::log);
        System.err.print(DvmStarter.UP);
        Libc.DUP2.require(nothing, 0);
        Libc.DUP2.require(log, StandardStreams.OUTPUT);
        Libc.DUP2.require(log, StandardStreams.ERROR);
        Descriptors.close(log);
        Descriptors.close(nothing);
    }

    private void accept(int listener) {
        ClientConnection.accept(invocation, "the DVM '" + name + "'", listener).ifPresent(connection -> {
            ClientSession session = new ClientSession(this, connection, parser);
            sessions.add(session);
            connection.takeDescriptor(session::takeInput);
            connection.listen(session);
            if (sessions.size() > maxClients) {
                connection.refuse(
                        "the DVM '" + name + "' has its limit of " + maxClients + " clients",
                        "Wait for some to end, or give it many jobs at once with --batch.");
            }
        });
    }

    void left(ClientSession session) {
        sessions.remove(session);
        flushed(session);
    }

    void requireUp() {
        boolean stopping = starterLeft || !awaitingStop.isEmpty();
        if (!up || stopping) {
            throw !stopping
                    ? new Refusal(
                            "the DVM '" + name + "' is still starting", "Wait until 'muster dvm start' has returned.")
                    : new Refusal("the DVM '" + name + "' is stopping", "Start it again when it has gone.");
        }
        // Daemons are started from the head's folder, which it may outlive.
        ThisProcess.leaveRemovedFolder();
    }

    /** Counts a job, until {@link #dismiss}, or refuses it. */
    void admit() {
        if (++jobs > MAX_JOBS) {
            throw new Refusal("the DVM '" + name + "' has its limit of " + MAX_JOBS + " jobs", "Wait for some to end.");
        }
        requireUp();
    }

    /** Notes a job that was ended from outside, after it had waited this long for slots without its caller's knowledge. */
    void endedAfterWait(Duration wait) {
        if (summary != null) {
            summary.endedAfterWait(wait);
        }
    }

    void dismiss() {
        jobs--;
    }

    /** Ends the jobs, then the daemons, and then this process. */
    void stop(Runnable stopped) {
        awaitingStop.add(stopped);
        if (awaitingStop.size() == 1) {
            List.copyOf(sessions).forEach(session -> session.jobs().forEach(ClientJob::dvmIsStopping));
            head.stop(this::exit);
        }
    }

    private void stopWhenIdle() {
        if (jobs > 0) {
            node.loop().after(Duration.ofMillis(20), this::stopWhenIdle);
        } else {
            stop(() -> {});
        }
    }

    private void exit() {
        if (jobs > 0) {
            // They have ended, and are unlocking their snapshot folders.
            node.loop().after(Duration.ofMillis(5), this::exit);
            return;
        }
        releaseName();
        awaitingStop.forEach(Runnable::run);

        unflushed.addAll(sessions);
        List.copyOf(sessions).forEach(session -> session.connection().whenWritten(() -> flushed(session)));
        node.loop().after(unflushed.isEmpty() ? Duration.ZERO : TIME_FOR_CLIENTS, this::end);
    }

    private void flushed(ClientSession session) {
        if (unflushed.remove(session) && unflushed.isEmpty()) {
            end();
        }
    }

    private void end() {
        over = true;
        node.loop().stop();
    }

    private void releaseName() {
        if (nameLock != null) {
            nameLock.release();
            nameLock = null;
        }
    }

    List<DvmHost> hosts() {
        return head.pool().hosts().stream()
                .map(host -> new DvmHost(host.name(), host.slots(), host.used(), host.state()))
                .toList();
    }

    List<HostGpus> gpus() {
        return head.pool().gpus().stream()
                .map(host -> new HostGpus(host.host(), host.gpus(), host.usedThousandths(), host.held(), host.ranks()))
                .toList();
    }

    private void log(String message) {
        System.err.print(up && !temporary ? Instant.now() + " " + message + "\n" : StandardStreams.prefixed(message));
    }

    Invocation invocation() {
        return invocation;
    }

    /** Returns the settings that the DVM gives each of its jobs. */
    List<Setting> standingSettings() {
        List<Setting> settings = new ArrayList<>(invocation.standingSettings());
        settings.addAll(configuration.given());
        return settings;
    }

    /** Returns the configuration of a job that has these settings of its own. */
    Configuration configure(List<Setting> own) {
        return configuration.forJob(invocation, own);
    }

    /** What ranks on this host inherit from the head. */
    InheritedState ownState() {
        if (ownState == null) {
            ownState = new InheritedState(new OtherProcess(ThisProcess.id()), invocation.environment());
        }
        return ownState;
    }

    RealNode node() {
        return node;
    }

    Head head() {
        return head;
    }

    /** The jobs that have {@code --report}, by their files. */
    Map<Bytes, ClientJob> reportWriters() {
        return reportWriters;
    }

    ControlSocketQuota controls() {
        return controls;
    }
}
