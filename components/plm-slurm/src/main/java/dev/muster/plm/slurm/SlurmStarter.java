package dev.muster.plm.slurm;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.plm.Symptom;
import dev.muster.plm.Target;
import dev.muster.ras.SlurmComponent;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Keeps one srun for each set of daemons that are started together. */
final class SlurmStarter implements Starter {
    private static final Duration TIME_TO_END = Duration.ofSeconds(2);

    private final Node node;
    private final List<String> daemon;
    private final Listener listener;
    private final List<SlurmStep> steps = new ArrayList<>();
    private final List<Runnable> questions = new ArrayList<>();
    private final SignalTally signals = new SignalTally();
    private boolean closing;
    private @Nullable Runnable closed;

    SlurmStarter(Node node, List<String> daemon, Listener listener) {
        this.node = node;
        this.daemon = daemon;
        this.listener = listener;
    }

    @Override
    public boolean startsAlongTree() {
        return false;
    }

    @Override
    public boolean hasStreams() {
        return false;
    }

    @Override
    public boolean hearsSignals() {
        return true;
    }

    @Override
    public String remedy() {
        return "Check that the job still has that node (squeue), and that Muster is at the same path there.";
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                new Symptom("", Srun.PROGRAM, "Check that the job still has that node, and that srun works there."));
    }

    @Override
    public Optional<String> remedyForLoss(int index) {
        return steps.stream()
                .flatMap(step -> step.remedyForLoss(index).stream())
                .findFirst();
    }

    @Override
    public void start(List<Target> targets, Bytes briefing) {
        Map<OptionalInt, List<Target>> byComponent = byComponent(targets);
        if (Srun.needsGres(node)) {
            questions.add(StepGres.ask(node, listener::logged, gres -> runWithGres(byComponent, gres, briefing)));
            return;
        }
        node.loop().post(() -> {
            if (!closing) {
                byComponent.forEach((group, members) -> run(group, List.of(), members, briefing));
            }
        });
    }

    private void runWithGres(
            Map<OptionalInt, List<Target>> byComponent, Map<String, StepGres> gresOfHost, Bytes briefing) {
        byComponent.forEach((group, members) -> {
            Map<StepGres, List<Target>> byGres = new LinkedHashMap<>();
            for (Target target : members) {
                byGres.computeIfAbsent(
                                gresOfHost.getOrDefault(target.host(), StepGres.AS_THE_JOB), _ -> new ArrayList<>())
                        .add(target);
            }
            byGres.forEach((gres, alike) -> run(group, gres.options(), alike, briefing));
        });
    }

    /** One srun for several components would give its standard input to only one of them. */
    private Map<OptionalInt, List<Target>> byComponent(List<Target> targets) {
        Map<String, OptionalInt> groupOfHost = new HashMap<>();
        for (SlurmComponent component : SlurmComponent.all(node.environment())) {
            component.nodes().forEach(host -> groupOfHost.putIfAbsent(host, component.group()));
        }
        Map<OptionalInt, List<Target>> groups = new LinkedHashMap<>();
        for (Target target : targets) {
            groups.computeIfAbsent(groupOfHost.getOrDefault(target.host(), OptionalInt.empty()), _ -> new ArrayList<>())
                    .add(target);
        }
        return groups;
    }

    private void run(OptionalInt group, List<String> gres, List<Target> targets, Bytes briefing) {
        List<String> options = Srun.options(node, group, gres, targets);
        String shown = Command.of(options) + " " + Command.of(daemon);
        node.log(Plm.FRAMEWORK).debug("running {}", shown);
        targets.forEach(target -> listener.attempting(target.index(), shown));
        ChildProcess srun;
        try {
            srun = Services.of(node)
                    .processes()
                    .start(Command.of(Srun.command(options, daemon)).withEnvironment(Srun.environment(node)));
        } catch (Refusal e) {
            targets.forEach(target -> listener.ended(target.index(), e.getMessage()));
            return;
        }
        srun.stream().write(Srun.table(targets).concat(briefing));
        steps.add(new SlurmStep(srun, targets, listener, this::signalled, step -> {
            steps.remove(step);
            finishClosing();
        }));
    }

    private void signalled(int daemon, int number) {
        if (signals.heard(
                number,
                daemon,
                index -> steps.stream().anyMatch(step -> step.follows(index)),
                steps.stream().mapToInt(SlurmStep::followed).sum())) {
            listener.signalled(number);
        }
    }

    @Override
    public String abandon(int index) {
        for (SlurmStep step : steps) {
            if (step.follows(index)) {
                return step.abandon(index);
            }
        }
        return "";
    }

    @Override
    public void close(Runnable whenClosed) {
        closing = true;
        closed = whenClosed;
        for (Runnable stop : questions) {
            stop.run();
        }
        steps.forEach(SlurmStep::close);
        // On SIGTERM srun has Slurm kill the tasks, which SIGKILL would leave running.
        node.loop().after(TIME_TO_END, () -> steps.forEach(step -> step.srun.terminate()));
        node.loop().after(Duration.ofNanos(TIME_TO_END.toNanos() * 2), () -> steps.forEach(step -> step.srun.kill()));
        node.loop().post(this::finishClosing);
    }

    private void finishClosing() {
        if (steps.isEmpty() && closed != null) {
            node.loop().post(closed);
            closed = null;
        }
    }
}
