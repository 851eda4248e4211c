package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.compress.Compress;
import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.posix.io.PooledThreads;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotCheck;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.SnapshotRepository;
import dev.muster.sstore.Sstore;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an sstore component that claims a URL scheme must do. {@link SstoreContract} is for one that serves folders. */
public abstract class UrlSstoreContract {
    protected static final ProcessName RANK = new ProcessName(1, 0, 0);

    private static final ProcessName AGAIN = new ProcessName(1, 0, 1);
    private static final Instant TIME = Instant.parse("2026-01-01T12:00:00Z");

    private final RealTimeLoop loop = new RealTimeLoop();
    private final List<SnapshotRepository> open = new ArrayList<>();
    private Path folder = Path.of("");
    private @Nullable SstoreNodes launch;
    private String packing = Compress.NONE;

    protected UrlSstoreContract() {}

    protected abstract Sstore component();

    /** A place that is empty when a test begins. */
    protected abstract URI location();

    /** Gives a node the parameters that the component needs. */
    protected void configure(TestNode node) {}

    /** Opens the location as a head does, without a lock. It is closed after the test. */
    protected final SnapshotRepository repository() throws IOException {
        TestNode head = new TestNode(0, loop).withFacility(new PooledThreads());
        configure(head);
        open.add(component().openRepository(head, location()));
        return open.getLast();
    }

    /** Opens and locks the location, and begins a launch. */
    protected final SnapshotRepository beginJob() throws IOException {
        SnapshotRepository repository = repository();
        repository.lock();
        beginLaunch(repository);
        return repository;
    }

    /** Ends the last launch, and opens the stores of a new one on three nodes. */
    protected final void beginLaunch(SnapshotRepository repository) throws IOException {
        endLaunch();
        String workspace = repository.beginLaunch();
        repository.tidy();
        Compress compress = new SstoreContract.Packing(packing);
        launch = new SstoreNodes(loop, Files.createTempDirectory(folder, "launch"), (node, messenger) -> {
            configure(node);
            return component().openAt(node, messenger, location(), workspace, compress, _ -> compress);
        });
    }

    private void endLaunch() {
        if (launch != null) {
            SstoreNodes ended = launch;
            launch = null;
            ended.close();
            ended.runUntil(() -> IntStream.range(0, 3)
                    .mapToObj(ended::on)
                    .flatMap(store -> Stream.of(store.saveFolder(RANK), store.saveFolder(AGAIN)))
                    .map(Path::getParent)
                    .allMatch(home -> Files.notExists(home)));
        }
    }

    /** Closes a repository before the test ends. */
    protected final void close(SnapshotRepository repository) throws IOException {
        open.remove(repository);
        repository.close();
    }

    /** Those of the last launch. */
    protected final SstoreNodes nodes() {
        return Objects.requireNonNull(launch, "no launch has begun");
    }

    /** Has {@link #RANK} save the file "state" on node 1, and returns the snapshot that this would make. */
    protected final Snapshot store(long number, byte[] state) throws IOException {
        Path save = nodes().on(1).saveFolder(RANK);
        if (Files.notExists(save)) {
            nodes().prepare(1, RANK, Optional.empty());
        }
        Files.write(Files.createDirectory(save.resolve(Long.toString(number))).resolve("state"), state);
        return snapshotOf(number, nodes().store(1, RANK, number));
    }

    private static Snapshot snapshotOf(long number, SavedRank saved) {
        Map<String, List<Bytes>> job = Map.of("command", List.of(Bytes.latin1("100% \377")));
        return new Snapshot(new SnapshotId(0, number), TIME, TIME, job, List.of(saved));
    }

    /** Restores the snapshot's rank on a node, and returns its restore folder. */
    protected final Path restore(int member, Snapshot snapshot) {
        nodes().on(0).offer(snapshot);
        assertThat(nodes().prepare(member, AGAIN, Optional.of(snapshot.id()))).isEmptyDirectory();
        return nodes().on(member).restoreFolder(AGAIN);
    }

    @BeforeEach
    final void takeFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    @AfterEach
    final void closingRemovesTheRanksFolders() throws IOException {
        endLaunch();
        for (SnapshotRepository repository : List.copyOf(open)) {
            close(repository);
        }
    }

    @Test
    final void claimsTheSchemeOfItsLocation() {
        assertThat(component().schemes()).contains(location().getScheme());
    }

    @ParameterizedTest
    @CsvSource({"none,2,0", "deflate,0,1"})
    final void aLaterJobRestoresWhatWasSavedOnAnyNode(String compress, int from, int to) throws IOException {
        packing = compress;
        SnapshotRepository first = beginJob();
        Path save = Files.createDirectory(
                nodes().prepare(from, RANK, Optional.empty()).resolve("1"));
        SstoreContract.fill(save, 9_000_001);
        Map<Path, String> expected = SstoreContract.contents(save);
        Snapshot snapshot = snapshotOf(1, nodes().store(from, RANK, 1));
        assertThat(save).doesNotExist();
        first.commit(snapshot);
        close(first);

        SnapshotCheck check = beginJob().check(snapshot.id());
        assertThat(check.damage()).isEmpty();
        assertThat(check.snapshot()).contains(snapshot);
        assertThat(SstoreContract.contents(restore(to, snapshot))).isEqualTo(expected);
    }

    @Test
    final void aReaderWithoutTheLockSeesOnlyWhatIsCommitted() throws IOException {
        SnapshotRepository reader = repository();
        assertThat(reader.list()).isEmpty();
        SnapshotRepository job = beginJob();
        Snapshot snapshot = store(7, new byte[0]);
        assertThat(reader.list()).isEmpty();
        job.commit(snapshot);
        assertThat(reader.list()).containsExactly(snapshot.id());
        assertThat(reader.check(snapshot.id()).damage()).isEmpty();
    }

    @Test
    final void neverReplacesASnapshot() throws IOException {
        SnapshotRepository job = beginJob();
        Snapshot first = store(1, new byte[] {1});
        job.commit(first);
        beginLaunch(job);
        Snapshot second = store(1, new byte[] {2});
        assertThatThrownBy(() -> job.commit(second)).isInstanceOf(IOException.class);
        assertThat(restore(2, first).resolve("state")).hasBinaryContent(new byte[] {1});
    }

    @Test
    final void letsOneJobInAtATime() throws IOException {
        SnapshotRepository first = beginJob();
        for (int tries = 0; tries < 2; tries++) {
            SnapshotRepository second = repository();
            assertThatThrownBy(second::lock).isInstanceOf(Refusal.class);
            // That must not give up the first one's lock.
            close(second);
        }
        close(first);
        repository().lock();
    }

    @Test
    final void pruningAndDiscardingHarmNoOtherSnapshot() throws IOException {
        SnapshotRepository job = beginJob();
        Snapshot old = store(1, new byte[] {1});
        job.commit(old);
        store(2, new byte[] {2});
        Snapshot newest = store(21, new byte[] {21});
        job.commit(newest);
        job.discard(RANK, 2);
        job.prune(List.of(old.id()), Set.of(newest.id()));
        job.tidy();
        beginLaunch(job);
        assertThat(job.list()).contains(newest.id());
        for (SnapshotId id : job.list()) {
            assertThat(job.check(id).damage()).isEmpty();
        }
        assertThat(restore(0, newest).resolve("state")).hasBinaryContent(new byte[] {21});
    }
}
