package dev.muster.pmi.pmi1;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.TaskMap;
import dev.muster.posix.child.GuardedProcesses;
import dev.muster.posix.child.Guardian;
import dev.muster.posix.io.EpollLoop;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.TestPmiHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TopologyFileTest {
    private static final String XML = "<topology version=\"2.0\"></topology>";
    private static final Duration LONG = Duration.ofHours(1);
    private static final String GOOD = "echo '" + XML + "'";

    private final EpollLoop loop = new EpollLoop();
    private final Guardian guardian = new Guardian();
    private final TestNode node =
            new TestNode(0, loop).withFacility(loop).withFacility(guardian).withVariable("PATH", "/usr/bin:/bin");
    private final Map<String, Bytes> known = new HashMap<>();
    private final List<Optional<Path>> replies = new ArrayList<>();

    @TempDir
    Path folder;

    @BeforeEach
    void provideTools() {
        node.withFacility(new GuardedProcesses(loop, guardian, node.environment()));
    }

    @AfterEach
    void dismissTheGuardian() {
        guardian.close();
    }

    private void runUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            loop.after(Duration.ofMillis(5), loop::stop);
            loop.run();
        }
    }

    /** Each run adds a line to the file "runs". */
    private void lstopo(String script) throws IOException {
        Path program = folder.resolve("lstopo");
        Files.writeString(program, "#!/bin/sh\necho \"$@\" >>'" + folder.resolve("runs") + "'\n" + script + "\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        node.withParameter("pmi_pmi1_lstopo", program.toString());
    }

    private TopologyFile job(String name, int ranks) throws IOException {
        return job(name, ranks, LONG);
    }

    private TopologyFile job(String name, int ranks, Duration limit) throws IOException {
        Path own = Files.createDirectory(folder.resolve(name));
        return new TopologyFile(
                node, TestPmiHost.of(loop, TestPmiHost.job(new int[ranks]), own).getFirst(), known, limit);
    }

    private Optional<Path> ask(TopologyFile topology, int rank) {
        int before = replies.size();
        topology.find(rank, replies::add);
        runUntil(() -> replies.size() > before);
        return replies.getLast();
    }

    @Test
    void oneDiscoveryServesEveryRankAndEachJobHasAFileOfItsOwn() throws Exception {
        lstopo(GOOD);
        TopologyFile first = job("first", 3);
        first.find(0, replies::add);
        Path file = ask(first, 1).orElseThrow();
        ask(first, 2);
        assertThat(replies).hasSize(3).containsOnly(Optional.of(file));
        assertThat(file).startsWith(folder.resolve("first")).hasContent(XML);
        assertThat(ask(job("second", 2), 0).orElseThrow())
                .startsWith(folder.resolve("second"))
                .hasContent(XML);
        assertThat(folder.resolve("runs")).hasContent("--whole-io --of xml -");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                GOOD + "; exit 1",
                "echo '<topology version=\"3.0\"></topology>'",
                "echo '<topology version=\"2.0\">'",
                "true"
            })
    void whatARankMightNotLoadIsNeitherGivenNorMadeAgain(String script) throws Exception {
        lstopo(script);
        assertThat(ask(job("first", 2), 0)).isEmpty();
        assertThat(ask(job("second", 2), 0)).isEmpty();
        assertThat(Files.readAllLines(folder.resolve("runs"))).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/no/such/lstopo"})
    void withoutTheProgramRanksAreToldAtOnce(String program) throws IOException {
        node.withParameter("pmi_pmi1_lstopo", program);
        job("job", 2).find(0, replies::add);
        assertThat(replies).containsExactly(Optional.empty());
    }

    @Test
    void aProgramThatHangsIsGivenUp() throws IOException {
        lstopo("exec sleep 100");

        assertThat(ask(job("job", 2, Duration.ofMillis(50)), 0)).isEmpty();
    }

    @Test
    void aProgramThatNeverStopsWritingIsGivenUp() throws IOException {
        lstopo("exec yes");

        assertThat(ask(job("job", 2), 0)).isEmpty();
    }

    @Test
    void theProgramAndItsChildrenEndWithTheJob() throws IOException {
        Path pid = folder.resolve("pid");
        lstopo("sleep 100 & echo $! >'" + pid + "'; wait");
        TopologyFile topology = job("job", 2);
        topology.find(0, replies::add);
        runUntil(() -> pid.toFile().length() > 0);
        // A zombie has no program.
        Path program = Path.of("/proc", Files.readString(pid).strip(), "exe");
        assertThat(program).exists();

        topology.close();
        runUntil(() -> !Files.exists(program));

        assertThat(replies).isEmpty();
    }

    @Test
    void theUsersOwnSettingsOfHwlocWin() throws Exception {
        lstopo(GOOD);
        Namespace twoPrograms = new Namespace("first", List.of("head"), TaskMap.of(0, 0), List.of(1, 1), 2);
        TopologyFile topology =
                new TopologyFile(node, TestPmiHost.of(loop, twoPrograms, folder).getFirst(), known, LONG);
        topology.note(0, new Environment().set("HWLOC_SYNTHETIC", "pu:4"));
        topology.note(1, new Environment().set("HOME", "/home/ada"));
        assertThat(ask(topology, 1)).isPresent();
        assertThat(ask(topology, 0)).isEmpty();
        node.withVariable("HWLOC_XMLFILE", "/another/machine.xml");
        assertThat(ask(job("second", 2), 0)).isEmpty();
    }

    @Test
    void nothingRunsForALoneRankOrForANameThatPmiCannotCarry() throws Exception {
        lstopo(GOOD);
        assertThat(ask(job("alone", 1), 0)).isEmpty();
        assertThat(ask(job("with space", 2), 0)).isEmpty();
        assertThat(folder.resolve("runs")).doesNotExist();
    }
}
