package dev.muster.sim;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Component;
import dev.muster.core.Conduit;
import dev.muster.errmgr.Errmgr;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.Progress;
import dev.muster.iof.Iof;
import dev.muster.iof.Output;
import dev.muster.iof.Sink;
import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import dev.muster.pmi.Pmi;
import dev.muster.sim.checkers.EndChecker;
import dev.muster.sim.checkers.InputChecker;
import dev.muster.sim.checkers.RankChecker;
import dev.muster.sim.checkers.RankRun;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.jobs.SimJobs;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.StreamContent;
import dev.muster.sstore.Sstore;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.commons.support.ReflectionSupport;

/** Each checker catches what is broken on purpose, in a run that it passes otherwise. */
class CheckersTest {
    private final ScriptedRun run = new ScriptedRun();

    private interface Allgather {
        void start(Group group, Bytes own, Consumer<List<Bytes>> done);
    }

    private record BrokenCollectives(Allgather algorithm) implements Collectives {
        @Override
        public void allgather(Group group, Bytes own, Consumer<List<Bytes>> done) {
            algorithm.start(group, own, done);
        }

        @Override
        public List<Progress> progress() {
            return List.of();
        }
    }

    private interface Write {
        void write(Sink right, Output output, Runnable written);
    }

    /** Stands between a caller and the real object. It may change the arguments, and call the object at will. */
    private interface Interceptor {
        void intercept(Object[] arguments, Runnable call);
    }

    private static <T> T intercepting(Class<T> type, T real, String name, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    if (!method.getName().equals(name)) {
                        return ReflectionSupport.invokeMethod(
                                method, real, arguments == null ? new Object[0] : arguments);
                    }
                    interceptor.intercept(arguments, () -> ReflectionSupport.invokeMethod(method, real, arguments));
                    return null;
                }));
    }

    private void assertCaught(Runnable breakage, String violation) {
        Simulation.Outcome _ = run.run();
        breakage.run();
        assertThatThrownBy(run::run).isInstanceOf(Violation.class).hasMessageContaining(violation);
    }

    private <T extends Component> void assertCaught(Class<T> framework, UnaryOperator<T> broken, String violation) {
        assertCaught(() -> run.catalog.replacing(framework, broken), violation);
    }

    private void assertSinkCaught(Write broken, String violation) {
        assertCaught(
                Iof.class,
                right -> (node, request, listener) -> {
                    Sink sink = right.open(node, request, listener);
                    return intercepting(
                            Sink.class,
                            sink,
                            "write",
                            (arguments, _) -> broken.write(sink, (Output) arguments[0], (Runnable) arguments[1]));
                },
                violation);
    }

    private void assertListenerCaught(String method, Interceptor broken, String violation) {
        assertCaught(
                Odls.class,
                right -> (node, conditions, ranks, listener) -> right.launch(
                        node, conditions, ranks, intercepting(LocalRanks.Listener.class, listener, method, broken)),
                violation);
    }

    private void assertInputCaught(String method, Interceptor broken, String violation) {
        assertListenerCaught(
                "started",
                (arguments, call) -> {
                    RankStreams streams = (RankStreams) arguments[2];
                    if (streams.input() != null) {
                        arguments[2] = new RankStreams(
                                intercepting(Conduit.class, streams.input(), method, broken),
                                streams.output(),
                                null,
                                streams.pmi());
                    }
                    call.run();
                },
                violation);
    }

    private void assertRanksCaught(UnaryOperator<RankSpec> broken, String violation) {
        assertCaught(
                Odls.class,
                right -> (node, conditions, ranks, listener) -> right.launch(
                        node, conditions, ranks.stream().map(broken).toList(), listener),
                violation);
    }

    private static RankSpec withoutSnapshot(RankSpec rank) {
        rank.environment().removeIf(name -> name.equals("MUSTER_SNAPSHOT"));
        return rank;
    }

    @Test
    void aCollectiveThatReleasesEarly() {
        assertCaught(
                Grpcomm.class,
                _ -> (node, _) -> new BrokenCollectives((group, own, done) -> node.loop()
                        .post(() ->
                                done.accept(Collections.nCopies(group.members().size(), own)))),
                "released early");
    }

    @Test
    void aCollectiveWithAWrongResultOnOneNode() {
        assertCaught(
                Grpcomm.class,
                component -> (node, messenger) -> {
                    Collectives right = component.open(node, messenger);
                    return new BrokenCollectives((group, own, done) -> right.allgather(
                            group, own, all -> done.accept(messenger.self() == 1 ? all.reversed() : all)));
                },
                "gave a wrong result");
    }

    @Test
    void aCollectiveThatNeverEnds() {
        assertCaught(Grpcomm.class, _ -> (_, _) -> new BrokenCollectives((_, _, _) -> {}), "never ended");
    }

    @Test
    void anErrorThatTheRuntimeCatches() {
        assertCaught(
                Pmi.class,
                _ -> (_, _) -> {
                    throw new IllegalStateException("on purpose");
                },
                "a process threw java.lang.IllegalStateException: on purpose");
    }

    @Test
    void aRankThatRunsTwiceInOneEpoch() {
        run.killRankOn("n2", 2);
        assertRanksCaught(
                rank -> {
                    rank.environment().set("MUSTER_EPOCH", 0);
                    return rank;
                },
                "ran twice");
    }

    @Test
    void aSignalThatArrivesTwice() {
        run.at(
                2,
                simulation -> IntStream.range(0, 9)
                        .forEach(_ -> simulation.jobs.all.getFirst().interfere()));
        assertCaught(
                Odls.class,
                right -> (node, conditions, ranks, listener) -> intercepting(
                        LocalRanks.class, right.launch(node, conditions, ranks, listener), "signal", (_, call) -> {
                            call.run();
                            call.run();
                        }),
                "more often than it was sent");
    }

    @Test
    void statusZeroForARankThatWasKilled() {
        run.ranks = 1;
        run.killRankOn("n1", 2);
        assertListenerCaught(
                "exited",
                (arguments, call) -> {
                    arguments[1] = new Exit(0, "exited with status 0", "0 MB");
                    call.run();
                },
                "status 0, although not every rank had exited well");
    }

    @Test
    void aJobThatFailsThroughAnotherJobsFault() {
        run.errmgr = "abort";
        run.dvmJobs = 2;
        run.ranks = 2;
        run.killRankOn("n1", 2);
        assertListenerCaught(
                "exited",
                (arguments, call) -> {
                    arguments[1] = new Exit(1, "exited with status 1", "0 MB");
                    call.run();
                },
                "failed with no fault to explain it");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cannot restart: no slots", "had exited, but the last output may be lost with the daemon"})
    void noWordsExcuseAJobThatCouldHaveBeenRestarted(String words) {
        run.daemonOn("n2", 2, SimNode::kill);
        assertCaught(
                Errmgr.class,
                _ -> (node, job) -> _ -> {
                    job.abort();
                    node.facility(SimJobs.class).all.getFirst().say("n2: " + words);
                },
                "although it could have been restarted");
    }

    @Test
    void aFailureThatNamesNothing() {
        run.errmgr = "abort";
        Simulation simulation = run.prepare();
        simulation.cluster.crash("n2");
        EndChecker checker = new EndChecker(
                simulation.cluster,
                simulation.jobs.scenario,
                simulation.jobs.scenario.jobs().getFirst(),
                0);
        checker.ended(125, "n2: cannot start a daemon", false);
        assertThatThrownBy(() -> checker.ended(125, "something broke", false)).hasMessageContaining("without naming");
    }

    @Test
    void aDaemonThatOutlivesACrashedHead() {
        run.errmgr = "restart";
        run.at(2, simulation -> simulation.cluster.crash("head"));
        assertCaught(() -> run.set("sensor_heartbeat_timeout", "0"), "is left running on n");
    }

    @Test
    void outputThatIsDoubled() {
        assertSinkCaught(
                (sink, output, written) -> {
                    sink.write(output, () -> {});
                    sink.write(output, written);
                },
                "arrived changed, twice or out of order");
    }

    @Test
    void outputThatIsLost() {
        assertSinkCaught(
                (sink, output, written) -> {
                    if (output.rank() == 2) {
                        written.run();
                    } else {
                        sink.write(output, written);
                    }
                },
                "rank 2 on n3, in epoch 0, lost 384 bytes of output");
    }

    @Test
    void creditForOutputThatIsNotWrittenYet() {
        run.outputBytes = 1 << 20;
        run.at(0, simulation -> simulation.jobs.slowestIoNs = 2000 * Timeline.MS);
        assertSinkCaught(
                (sink, output, written) -> {
                    sink.write(output, () -> {});
                    written.run();
                },
                "of output in flight");
    }

    @Test
    void inputThatIsChanged() {
        run.input = new JobScript.Input(1, 10_000, false);
        assertInputCaught(
                "write",
                (arguments, call) -> {
                    arguments[0] = ((Bytes) arguments[0]).slice(1);
                    call.run();
                },
                "got wrong input after 0 bytes");
    }

    @Test
    void creditForInputThatIsNotReadYet() {
        run.input = new JobScript.Input(1, 8 << 20, true);
        assertInputCaught("whenWritten", (arguments, _) -> ((Runnable) arguments[0]).run(), "bytes of input");
    }

    @Test
    void aRestartedRankWithAnEmptyInput() {
        run.input = new JobScript.Input(1, 10_000, false);
        run.killRankOn("n2", 2);
        assertRanksCaught(
                rank -> rank.environment().text("MUSTER_EPOCH").orElseThrow().equals("0")
                        ? rank
                        : new RankSpec(
                                rank.rank(),
                                rank.command(),
                                rank.environment(),
                                rank.directory(),
                                false,
                                RankSpec.Input.EMPTY,
                                rank.cpus()),
                "in epoch 1, got a false end of file");
    }

    @Test
    void aRestartPastTheLimitOfAPipe() {
        InputChecker checker = new InputChecker(new JobScript.Input(0, 10_000, false), 5000);
        RankRun reader = new RankRun(0, 0, run.prepare().headNode);
        checker.read(reader, StreamContent.at(0, 5000), 0);
        checker.restarted(reader);
        checker.read(reader, StreamContent.at(5000, 1), 0);
        assertThatThrownBy(() -> checker.restarted(reader)).hasMessageContaining("more of a pipe than may be kept");
    }

    @Test
    void aRestartFromAnOlderSnapshot() {
        run.saves = true;
        run.killRankOn("n2", 3);
        assertRanksCaught(CheckersTest::withoutSnapshot, "restored snapshot 0, which is not the newest");
    }

    @Test
    void aRankThatRestoresAnothersFiles() {
        run.saves = true;
        run.killRankOn("n2", 3);
        assertRanksCaught(
                rank -> {
                    rank.environment()
                            .text("MUSTER_RESTORE_DIR")
                            .ifPresent(folder -> rank.environment()
                                    .set("MUSTER_RESTORE_DIR", folder.replace("restore-1", "restore-0")));
                    return rank;
                },
                "restored snapshot 2 and found");
    }

    @Test
    void aSnapshotOfFilesThatWereNeverStored() {
        run.saves = true;
        assertCaught(
                Sstore.class,
                right -> (node, messenger, workspace, compress, unpackers) ->
                        right.open(node, messenger, workspace.resolve("elsewhere"), compress, unpackers),
                "snapshot 1 does not hold what every rank saved");
    }

    @Test
    void aHostWithMoreRanksThanSlots() {
        run.dvmJobs = 2;
        assertCaught(() -> run.daemonOn("n1", 1, daemon -> new RankRun(9, 0, daemon).begin()), "overbooked its host");
    }

    @Test
    void aJobThatOvertakesAnother() {
        run.dvmJobs = 1;
        assertCaught(
                () -> run.at(0, simulation -> simulation.jobs.queue.submitted(new RankChecker(2), 2)),
                "overtook a job");
    }

    @Test
    void aHostThatIsCalledDrainedWhileItRunsRanks() {
        run.dvmJobs = 1;
        assertCaught(
                () -> run.at(2, simulation -> simulation.jobs.queue.drained(simulation.cluster, "n1")),
                "reported as drained");
    }
}
