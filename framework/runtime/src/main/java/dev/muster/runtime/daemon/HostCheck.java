package dev.muster.runtime.daemon;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.hook.Hook;
import dev.muster.mca.Selector;
import dev.muster.odls.Conditions;
import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import dev.muster.plm.HostVariables;
import dev.muster.pmi.Pmi;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.gpus.GpuReport;
import dev.muster.runtime.limits.NodeLimit;
import dev.muster.runtime.link.MusterSender;
import dev.muster.runtime.protocol.Finding;
import dev.muster.topology.TopologySource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries on one daemon's host what a job would do there. */
final class HostCheck implements LocalRanks.Listener {
    private final Node node;
    private final Consumer<List<Finding>> done;
    private final List<Finding> findings = new ArrayList<>();
    private @Nullable LocalRanks trial;

    HostCheck(Node node, Consumer<List<Finding>> done) {
        this.node = node;
        this.done = done;
    }

    void start(Selector selector, Conditions conditions, Bytes directory) {
        Scratch scratch = node.facility(Scratch.class);
        attempt("temporary folder", true, () -> scratch.create(scratch.reserve(scratch.temporaryFolder())));
        Optional<String> named = node.environment().text(HostVariables.TEMPORARY_FOLDER);
        if (named.isPresent()
                && named.get().startsWith("/")
                && !Path.of(named.get()).equals(scratch.temporaryFolder())) {
            findings.add(new Finding(
                    "temporary folder",
                    false,
                    "TMPDIR is " + named.get() + ", where this user cannot write here, so Muster uses "
                            + scratch.temporaryFolder() + "\nSet TMPDIR to a folder that each host has, or unset it."));
        }
        attempt("limits", false, this::requireRoomOnEachCpu);
        attempt("gpus", false, () -> node.facility(GpuReport.Reader.class).examine());
        if (node.get(Frameworks.PRELOAD)) {
            attempt("preloading", true, () -> node.facility(MusterSender.class).examine());
        }
        attempt("pmi", true, () -> {
            for (Selector.Chosen<Pmi> pmi : selector.all(Frameworks.PMI)) {
                attempt("pmi-" + pmi.name(), false, () -> pmi.component().examine(node));
            }
        });
        attempt("hook", true, () -> {
            for (Selector.Chosen<Hook> hook : selector.all(Frameworks.HOOK)) {
                attempt("hook-" + hook.name(), true, () -> hook.component().examine(node));
            }
        });
        attempt("topology", false, () -> {
            for (Selector.Chosen<TopologySource> source : selector.all(Frameworks.TOPOLOGY)) {
                attempt(
                        "topology-" + source.name(),
                        false,
                        () -> source.component().examine(node));
            }
        });
        attempt("system", false, () -> WrappedSpawn.select(selector).examine(node));
        if (node.facility(Topology.class).count(Level.NUMA) > 1) {
            attempt("memory binding", false, () -> WrappedSpawn.select(selector).bindingMemory(Map.of()));
        }
        RankSpec rank = new RankSpec(
                0,
                List.of(Bytes.utf8("/bin/sh"), Bytes.utf8("-c"), Bytes.utf8(":")),
                new Environment(),
                directory,
                false,
                RankSpec.Input.EMPTY,
                Ranges.NONE);
        attempt(
                "rank",
                true,
                () -> trial = WrappedSpawn.select(selector).launch(node, conditions, List.of(rank), this));
        if (trial == null) {
            gone();
        }
    }

    private void requireRoomOnEachCpu() {
        int cpus = node.facility(Topology.class).cpus().size();
        NodeLimit.check(node.facility(NodeLimit.Reader.class).all(cpus), cpus).ifPresent(refusal -> {
            throw refusal;
        });
    }

    private void attempt(String step, boolean fatal, Runnable action) {
        try {
            action.run();
        } catch (Refusal e) {
            findings.add(new Finding(step, fatal, e.getMessage()));
        }
    }

    @Override
    public void started(int rank, int pid, RankStreams streams) {
        Stream.of(streams.output(), streams.errors(), streams.pmi())
                .filter(Objects::nonNull)
                .forEach(Conduit::close);
    }

    @Override
    public void notStarted(int rank, int status, String reason) {
        findings.add(new Finding("rank", true, reason));
        requireNonNull(trial).end(Duration.ZERO, Duration.ZERO);
    }

    @Override
    public void exited(int rank, Exit exit) {
        if (exit.status() != 0) {
            findings.add(new Finding(
                    "rank", true, "/bin/sh " + exit.how() + "\nCheck the limits of this host (ulimit -a)."));
        }
        requireNonNull(trial).end(Duration.ZERO, Duration.ZERO);
    }

    @Override
    public void warn(String message) {
        findings.add(new Finding("working folder", false, message));
    }

    @Override
    public void gone() {
        done.accept(findings);
    }
}
