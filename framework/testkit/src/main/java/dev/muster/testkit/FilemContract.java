package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.filem.Filem;
import dev.muster.filem.PreloadList;
import dev.muster.filem.Preloader;
import dev.muster.files.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every filem component must do. The head and two daemons below it share this test's {@link #machine()}. */
public abstract class FilemContract extends EdgeContract {
    private static final int MEMBERS = 3;
    private static final int LARGE_BYTES = 10 << 20;

    /** The members whose files are whole, once for each callback. */
    protected final List<Integer> whole = new ArrayList<>();

    /** What each member has failed with. */
    protected final Map<Integer, String> failures = new TreeMap<>();

    private final VirtualLoop wires = new VirtualLoop();
    private final TestNetwork network = new TestNetwork(wires, TestNetwork.tree(MEMBERS, _ -> 0), 1);
    private final Map<Integer, Preloader> open = new TreeMap<>();
    private Path temporary = Path.of("");

    protected FilemContract() {
        network.keepEarlyMessages();
    }

    protected abstract Filem component();

    /** Makes the files to preload. */
    @BeforeEach
    protected final void makeFiles(@TempDir Path folder) throws IOException {
        temporary = folder;
        Files.createDirectories(original("tables/empty"));
        Files.write(original("tables/nothing"), new byte[0]);
        byte[] content = new byte[LARGE_BYTES];
        new Random(1).nextBytes(content);
        Files.write(original("tables/large"), content);
        Files.writeString(original("solver-1.0"), "#!/bin/sh\n");
        Files.setPosixFilePermissions(original("solver-1.0"), PosixFilePermissions.fromString("rwxr-x---"));
        Files.createSymbolicLink(original("solver"), Path.of("solver-1.0"));
        for (int member = 0; member < MEMBERS; member++) {
            Files.createDirectories(copy(member, "").getParent());
        }
    }

    /** A path on the head. The folder "tables" and the program "solver" are preloaded. */
    protected final Path original(String name) {
        return temporary.resolve("originals").resolve(name);
    }

    /** A path in a member's folder. */
    protected final Path copy(int member, String name) {
        return temporary.resolve("node" + member).resolve("preloaded").resolve(name);
    }

    /** What is preloaded. */
    protected final PreloadList files() {
        Map<Bytes, Path> sources = new LinkedHashMap<>();
        List.of("solver", "tables").forEach(name -> sources.put(Bytes.utf8(name), original(name)));
        return PreloadList.of(sources, Set.of(Bytes.utf8("solver")));
    }

    private Preloader on(int member) {
        return open.computeIfAbsent(
                member,
                _ -> component().open(node(), network.messenger(member), files(), new Preloader.Listener() {
                    @Override
                    public void warn(String text) {}

                    @Override
                    public void failed(Refusal reason) {
                        failures.putIfAbsent(member, reason.getMessage());
                    }
                }));
    }

    private void receive(int member) {
        on(member).receive(copy(member, ""), () -> whole.add(member));
    }

    /** Starts a launch with ranks on these members. */
    protected final void start(int... members) {
        on(0).send(Ranges.of(members));
        for (int member : members) {
            receive(member);
        }
    }

    /** Like {@link #runUntil}, while messages travel too. */
    protected final void await(BooleanSupplier condition) {
        runUntil(() -> {
            wires.advance(Duration.ofSeconds(1));
            return condition.getAsBoolean();
        });
    }

    /** Waits until these members have their files, and compares them. */
    protected final void awaitCopies(Integer... members) throws IOException {
        await(() -> whole.size() >= members.length || !failures.isEmpty());
        assertThat(failures).isEmpty();
        assertThat(whole).containsExactlyInAnyOrder(members);
        for (int member : members) {
            assertThat(copy(member, "solver")).isExecutable().hasContent("#!/bin/sh\n");
            assertThat(Files.isSymbolicLink(copy(member, "solver")))
                    .as("the copy is a link")
                    .isFalse();
            assertThat(Files.mismatch(copy(member, "tables/large"), original("tables/large")))
                    .isNegative();
            assertThat(copy(member, "tables/nothing")).isEmptyFile();
            assertThat(copy(member, "tables/empty")).isEmptyDirectory();
        }
    }

    /** Closes the component on every member, as the end of a launch does. */
    @AfterEach
    protected final void closeAll() {
        List<Integer> closed = new ArrayList<>();
        open.forEach((member, preloader) -> preloader.close(() -> closed.add(member)));
        await(() -> closed.size() >= open.size());
        assertThat(closed).containsExactlyInAnyOrderElementsOf(open.keySet());
        open.clear();
    }

    @Test
    public void everyNodeGetsItsOwnCopies() throws IOException {
        component().check(files(), Filem.parentFolder(node()).resolve("elsewhere"));
        start(0, 1, 2);
        awaitCopies(0, 1, 2);
        Files.writeString(copy(1, "tables/nothing"), "a rank wrote this");
        assertThat(List.of(original("tables/nothing"), copy(2, "tables/nothing")))
                .allSatisfy(file -> assertThat(file).isEmptyFile());
    }

    @Test
    public void nodesMayOpenBeforeOrLongAfterAHeadWithoutRanks() throws IOException {
        receive(1);
        runFor(Duration.ofMillis(10));
        wires.advance(Duration.ofSeconds(1));
        on(0).send(Ranges.of(1, 2));
        runFor(Duration.ofMillis(10));
        wires.advance(Duration.ofSeconds(1));
        receive(2);
        awaitCopies(1, 2);
        assertThat(copy(0, "")).doesNotExist();
    }

    @Test
    public void aLostNodeHoldsNobodyBack() throws IOException {
        network.silence(2);
        on(0).send(Ranges.of(1, 2));
        receive(1);
        on(0).lost(2);
        awaitCopies(1);
    }

    @Test
    public void aNodeThatCannotWriteFailsAndIsNeverWhole() throws IOException {
        Path parent = temporary.resolve("node1");
        Files.delete(parent);
        Files.createFile(parent);
        start(1);
        await(() -> !failures.isEmpty() || !whole.isEmpty());
        assertThat(whole).isEmpty();
        assertThat(failures).containsKey(1);
    }

    @Test
    public void aFileThatHasGoneSinceTheCheckFailsTheLaunch() {
        Folders.remove(original("tables"));
        start(1, 2);
        await(() -> !failures.isEmpty() || !whole.isEmpty());
        assertThat(whole).isEmpty();
        assertThat(failures.values()).anyMatch(message -> message.contains("tables"));
    }

    @Test
    public void nothingIsWrittenAfterClosingHalfWay() {
        start(0, 1, 2);
        await(() -> Files.exists(copy(1, "")));
        closeAll();
        Folders.remove(copy(1, ""));
        wires.advance(Duration.ofSeconds(1));
        runFor(Duration.ofMillis(50));
        assertThat(copy(1, "")).doesNotExist();
    }
}
