package dev.muster.cli.dvm;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.run.ControlSocket;
import dev.muster.cli.run.RunCommand;
import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.dvm.Result;
import dev.muster.dvm.Submission;
import dev.muster.odls.RankSignal;
import dev.muster.posix.Libc;
import dev.muster.posix.Signals;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.snapshots.JobSnapshots;
import dev.muster.server.job.Caller;
import dev.muster.server.node.Configuration;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** One job of a DVM, from its arguments to its result. Whatever goes wrong in its tasks fails it alone. */
final class DvmJob {

    private final DvmHead head;
    private final DvmPeer peer;
    private final long id;
    private final Instant submitted = Instant.now();
    private final Loop loop = new GuardedLoop();
    private final ClientTerminal terminal;
    private @Nullable HeadJob run;
    private @Nullable ControlSocket control;
    private boolean stopWanted;
    private boolean stopped;
    private boolean finished;

    DvmJob(DvmHead head, DvmPeer peer, long id, boolean attached) {
        this.head = head;
        this.peer = peer;
        this.id = id;
        terminal = new ClientTerminal(loop, peer, id, attached);
    }

    ClientTerminal terminal() {
        return terminal;
    }

    void start(Submission submission) {
        guarded(() -> {
            head.admit();
            Caller caller = peer.client().caller(submission);
            Environment environment = peer.client().environment(submission);
            JobLine line = JobLine.parse("run", List.of(RunCommand.DVM), submission.arguments(), caller);
            refuseWhatNeedsAHeadOfItsOwn(line);
            line.requirePrograms();
            Configuration configuration = head.configuration()
                    .forJob(head.invocation(), ParameterOptions.given(line.lines(), caller, environment));
            JobRequest request = line.request(configuration, caller, environment);
            Node node = new JobNode(head.node(), loop, configuration.settings(), terminal);
            HeadJob job = head.dvm()
                    .submit(new JobOrder(
                            node,
                            configuration.selector(node),
                            request,
                            JobSnapshots.NONE,
                            terminal,
                            terminal.input(),
                            this::finish));
            run = job;
            control = new ControlSocket(
                    head.node().loop(),
                    job,
                    request,
                    null,
                    peer.client().process().pid());
            head.controls().add(control);
        });
    }

    private void refuseWhatNeedsAHeadOfItsOwn(JobLine line) {
        List<Option> unfit = Syntax.uses(line.lines(), "snapshot-dir", "checkpoint-every", "help", "h", "version");
        if (!unfit.isEmpty()) {
            throw new Refusal(
                    "a job in a DVM cannot have " + Syntax.dashed(unfit.getFirst()),
                    "Drop that option, or run the job without --dvm.");
        }
        String named = Syntax.single(line.lines(), "dvm").orElse(head.name());
        if (!named.equals(head.name())) {
            throw new Refusal("a job for the DVM '" + named + "' was sent to '" + head.name() + "'", "Drop its --dvm.");
        }
    }

    /** Does what {@code muster run} does at the signal. */
    void signal(int signal) {
        HeadJob job = run;
        if (job == null) {
            return;
        }
        guarded(() -> {
            switch (signal) {
                case Signals.USR1 -> job.signal(RankSignal.USR1);
                case Signals.USR2 -> job.signal(RankSignal.USR2);
                case Signals.TSTP -> stop(job);
                case Signals.CONT -> resume(job);
                default -> end(128 + signal, "the job was ended by " + Signals.name(signal));
            }
        });
    }

    private void stop(HeadJob job) {
        stopWanted = true;
        job.stop(() -> {
            stopped = true;
            if (stopWanted && !finished) {
                // The client has no way to stop itself. It sends SIGCONT on when it gets one.
                Libc.KILL.call(peer.client().process().pid(), Signals.STOP);
            } else {
                resume(job);
            }
        });
    }

    private void resume(HeadJob job) {
        stopWanted = false;
        if (stopped) {
            stopped = false;
            job.signal(RankSignal.CONT);
        }
    }

    void end(int status, String why) {
        HeadJob job = run;
        if (job != null && !finished) {
            guarded(() -> {
                resume(job);
                job.interrupt(status, why);
            });
        }
    }

    void clientLeft() {
        terminal.close();
        end(128 + Signals.HUP, "the job's client has gone");
    }

    private void guarded(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            fail(head.explain(e));
        }
    }

    /** A job in the queue has nothing under way that could be lost. */
    void failUnlessWaiting(String why) {
        if (run == null || !run.isWaiting()) {
            fail(why);
        }
    }

    private void fail(String why) {
        if (finished) {
            return;
        }
        // The job is in no known state, so its result does not wait for it.
        HeadJob job = run;
        terminal.say(why);
        finish(Refusal.EXIT_STATUS);
        if (job != null) {
            guarded(() -> job.interrupt(Refusal.EXIT_STATUS, why));
        }
    }

    private void finish(int status) {
        if (finished) {
            return;
        }
        finished = true;
        boolean abandoned = terminal.hasUnwrittenOutput();
        terminal.close();
        if (control != null) {
            head.controls().remove(control);
        }
        peer.finish(
                id,
                new Result(
                        status,
                        abandoned,
                        run == null ? List.of() : run.hosts(),
                        submitted,
                        run == null ? Optional.empty() : run.started(),
                        Instant.now()));
        head.dismiss();
    }

    private final class GuardedLoop implements Loop {
        @Override
        public void post(Runnable task) {
            head.node().loop().post(() -> guarded(task));
        }

        @Override
        public Timer after(Duration delay, Runnable task) {
            return head.node().loop().after(delay, () -> guarded(task));
        }

        @Override
        public long nowNs() {
            return head.node().loop().nowNs();
        }
    }
}
