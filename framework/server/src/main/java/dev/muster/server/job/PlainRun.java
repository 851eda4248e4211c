package dev.muster.server.job;

import dev.muster.core.Node;
import dev.muster.mca.Setting;
import dev.muster.mca.Settings;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.signal.Signals;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.head.Head;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobOrder;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import dev.muster.server.node.ProcessInput;
import dev.muster.server.node.ThisMachine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run without a DVM: this process is both a head and that head's only client. */
public final class PlainRun implements JobClient {
    private static final Duration WHILE_DAEMONS_START = Duration.ofMillis(50);

    private final Invocation invocation;
    private final EpollLoop loop;
    private final UserTerminal terminal;
    private final SubmittedJob job;
    private @Nullable Head head;
    private int status;
    private boolean finished;

    private PlainRun(Invocation invocation) {
        this.invocation = invocation;
        loop = invocation.loop();
        terminal = invocation.terminal();
        job = new SubmittedJob(invocation, this, new ControlSocketQuota(1));
    }

    /** Returns the origin of a job that is typed in this process. */
    public static JobOrigin origin(Invocation invocation) {
        return new JobOrigin(
                Caller.SELF,
                invocation.environment(),
                invocation::catalog,
                invocation.standingSettings(),
                given -> configure(invocation, given));
    }

    private static Configuration configure(Invocation invocation, List<Setting> given) {
        Configuration configuration = Configuration.load(invocation, given);
        Runnable prepareForRanks =
                () -> Head.prepareForRanks(configuration.catalog(), configuration.settings(), invocation.environment());
        // The launcher script's guess. A wrong one costs only time.
        if (Boolean.getBoolean("muster.hosts")) {
            Head.prepareForDaemons(configuration.catalog(), configuration.settings(), invocation.environment());
            invocation.loop().after(WHILE_DAEMONS_START, prepareForRanks);
        } else {
            prepareForRanks.run();
        }
        return configuration;
    }

    /** Runs the job, and returns its exit status. */
    public static int run(Invocation invocation, ParsedJob parsed) {
        PlainRun run = new PlainRun(invocation);
        run.loop.post(() -> run.job.start(parsed));
        try {
            run.loop.run();
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            // A component of the process has thrown. The job still says what had failed before.
            if (run.finished) {
                throw e;
            }
            run.job.fail(e);
            run.loop.run();
        }
        return run.status;
    }

    @Override
    public int pid() {
        return ThisProcess.id();
    }

    @Override
    public UserTerminal terminal() {
        return terminal;
    }

    @Override
    public Node node(Settings settings) {
        return invocation.openNode(0, settings);
    }

    @Override
    public Optional<UserInput> input() {
        return Optional.of(ProcessInput.ofThisProcess(loop));
    }

    @Override
    public HeadJob submit(JobOrder order) {
        head = new Head(
                order.node(),
                order.selector(),
                invocation.installation(),
                new ThisMachine(order.node(), order.selector()),
                terminal::say);
        HeadJob submitted = head.submit(order);
        head.stopWhenEmpty();
        handleSignals(order.request().forwardedSignals());
        if (order.request().timing() != null) {
            invocation.startup.tell(order.request().timing());
        }
        return submitted;
    }

    private void handleSignals(List<Integer> forwarded) {
        List<Integer> signals = new ArrayList<>(List.of(
                Signals.INT, Signals.TERM, Signals.HUP, Signals.USR1, Signals.USR2, Signals.CONT, Signals.TSTP));
        signals.addAll(forwarded);
        for (int signal : signals) {
            Signals.handle(signal, loop, () -> signal(signal));
        }
    }

    private void signal(int signal) {
        if (finished) {
            // The last message is stuck.
            loop.stop();
        } else {
            if (head != null && (signal == Signals.TERM || signal == Signals.HUP)) {
                head.allocation().headTerminated();
            }
            job.signal(signal);
        }
    }

    @Override
    public void suspend() {
        Signals.stopSelf();
        job.signal(Signals.CONT);
    }

    @Override
    public void suspending(boolean underWay) {
        if (head != null) {
            head.suspendHeartbeats(underWay);
        }
    }

    @Override
    public void finished(int exitStatus, boolean early) {
        status = exitStatus;
        finished = true;
        if (early) {
            terminal.whenWritten(loop::stop);
        } else {
            loop.stop();
        }
    }
}
