package dev.muster.ras.slurm;

import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.ras.SchedulerJob;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Slurm job of a head: its signals, its time limit, and its way back into the queue. */
final class SlurmJob implements SchedulerJob {
    private static final String SCONTROL = "scontrol";
    private static final int TERM = 15;
    private static final Duration USUAL_KILL_WAIT = Duration.ofSeconds(30);
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(30);
    private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(2);

    /** A job may have only so many steps, and a script with thousands of short runs must not use them up. */
    private static final Duration TIME_BEFORE_STEP = Duration.ofSeconds(2);

    /** These say how to reach Slurm. Most others would shape the step as if it ran the job's tasks. */
    private static final String KEPT = "SLURM_(JOB_|CONF|CLUSTER|WORKING_CLUSTER|JWT|SACK_|NODE_ALIASES).*";

    private final Node node;
    private final String id;
    private final List<SignalWitness> witnesses = new ArrayList<>();
    private Runnable stopAsking = () -> {};
    private Loop.Timer stepStart = Loop.Timer.NONE;
    private Duration killWait = USUAL_KILL_WAIT;
    private Optional<JobRecord> known = Optional.empty();

    SlurmJob(Node node, String id) {
        this.node = node;
        this.id = id;
    }

    void start(Listener listener) {
        Consumer<String> deaf = why -> listener.warn("signals from Slurm may miss the ranks on the head's node: " + why
                + "\nCheck that srun works in this job, or set " + SlurmRas.SIGNAL_STEP.name() + " to false.");
        Environment variables = node.environment()
                .removeIf(name -> (name.startsWith("SLURM_") || name.startsWith("SRUN_")) && !name.matches(KEPT));
        IntConsumer ownSignal = number -> {
            if (number == TERM) {
                listener.ownProcessesTerminated();
            }
        };
        addWitness(List.of(), variables, ownSignal, deaf);
        if (node.get(SlurmRas.SIGNAL_STEP)) {
            stepStart = node.loop().after(TIME_BEFORE_STEP, () -> {
                if (listener.needsStep()) {
                    addWitness(srun(), variables, listener::stepsSignalled, deaf);
                }
            });
        }
        if (Services.of(node).processes().exists(SCONTROL)) {
            stopAsking = ask(this::readKillWait, "show", "config");
        }
    }

    private void addWitness(List<String> launcher, Environment variables, IntConsumer heard, Consumer<String> deaf) {
        try {
            witnesses.add(new SignalWitness(node, launcher, variables, heard, deaf));
        } catch (Refusal e) {
            deaf.accept(firstLine(e));
        }
    }

    /** Slurm sends a user's signal to the job's steps, and the batch script with all that it starts is none. */
    private List<String> srun() {
        List<String> words = new ArrayList<>(List.of(
                "srun",
                "--job-name=muster-signals",
                "--nodes=1",
                "--ntasks=1",
                "--cpus-per-task=1",
                // It leaves all of the job's memory to other steps, also where --overlap shares only CPUs.
                "--mem=0",
                "--gres=none",
                "--overlap",
                "--cpu-bind=none",
                "--mpi=none",
                "--no-kill",
                "--chdir=/"));
        node.environment().text("SLURMD_NODENAME").ifPresent(own -> words.add("--nodelist=" + own));
        return words;
    }

    private void readKillWait(String configuration) {
        Matcher line = Pattern.compile("(?m)^KillWait *= *(\\d{1,6}) sec").matcher(configuration);
        if (line.find()) {
            killWait = Duration.ofSeconds(Long.parseLong(line.group(1)));
        }
    }

    private Runnable ask(Consumer<String> printed, String... arguments) {
        List<String> words = new ArrayList<>(List.of(SCONTROL));
        words.addAll(List.of(arguments));
        return Services.of(node).tools().ask(words, TIME_TO_ANSWER, bytes -> printed.accept(bytes.toLatin1()));
    }

    @Override
    public Duration grace() {
        return killWait;
    }

    @Override
    public void timeLeft(Consumer<Optional<Duration>> answer, Consumer<String> failed) {
        Consumer<String> read = printed -> JobRecord.find(printed, id)
                .ifPresentOrElse(
                        job -> {
                            known = Optional.of(job);
                            answer.accept(job.timeLeft());
                        },
                        () -> failed.accept("'scontrol show job " + id + "' gave no time limit"));
        try {
            Runnable _ = ask(read, "--oneliner", "show", "job", id);
        } catch (Refusal e) {
            failed.accept(firstLine(e));
        }
    }

    /** When the batch script's own process ends, Slurm kills all that it has started. */
    @Override
    public Optional<String> riskToLastSave() {
        Environment variables = node.environment();
        Optional<String> script = variables.text("SLURM_TASK_PID").filter(pid -> pid.matches("[0-9]+"));
        if (script.isEmpty() || variables.text("SLURM_STEP_ID").isPresent()) {
            return Optional.empty();
        }
        try {
            if (outlastsTerm(Files.readString(Path.of("/proc", script.get(), "status"), StandardCharsets.ISO_8859_1))) {
                return Optional.empty();
            }
        } catch (IOException e) {
            // The script runs on another node, or outside this container.
            return Optional.empty();
        }
        return Optional.of("a save on SIGTERM may be lost, since the batch script dies of that signal and Slurm then"
                + " kills Muster\nStart Muster with 'exec', or put 'trap : TERM' before it.");
    }

    static boolean outlastsTerm(String status) {
        return Pattern.compile("(?m)^Sig(?:Ign|Cgt):\\s*(\\p{XDigit}{16})$")
                .matcher(status)
                .results()
                .anyMatch(mask -> (Long.parseUnsignedLong(mask.group(1), 16) & (1L << (TERM - 1))) != 0);
    }

    @Override
    public Optional<String> whyNoRequeue() {
        return known.flatMap(JobRecord::whyNoRequeue);
    }

    @Override
    public void requeue(Consumer<Optional<String>> done) {
        // Slurm's SIGTERM to the requeued job can come before scontrol has ended.
        Command command = Command.of(List.of(
                "/bin/sh",
                "-c",
                "trap '' TERM; exec \"$@\"",
                "sh",
                SCONTROL,
                "requeue",
                known.map(JobRecord::name).orElse(id)));
        ChildProcess scontrol = Services.of(node).processes().start(command.withMergedOutput());
        Loop.Timer deadline = node.loop().after(TIME_TO_ANSWER, scontrol::kill);
        scontrol.onExit(exit -> {
            deadline.cancel();
            scontrol.stream().close();
            done.accept(
                    exit.succeeded() ? Optional.empty() : Optional.of(SCONTROL + " " + exit + scontrol.lastLines()));
        });
    }

    @Override
    public void close(Runnable closed) {
        stopAsking.run();
        stepStart.cancel();
        List<SignalWitness> left = new ArrayList<>(witnesses);
        if (left.isEmpty()) {
            closed.run();
            return;
        }
        Loop.Timer deadline = node.loop().after(TIME_TO_CLOSE, () -> {
            left.clear();
            closed.run();
        });
        for (SignalWitness witness : witnesses) {
            witness.close(() -> {
                if (left.remove(witness) && left.isEmpty()) {
                    deadline.cancel();
                    closed.run();
                }
            });
        }
    }

    private static String firstLine(Refusal refusal) {
        return refusal.getMessage().lines().findFirst().orElse("");
    }
}
