package dev.muster.snapshots.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.posix.io.PooledThreads;
import dev.muster.snapshots.head.LockedRepository;
import dev.muster.snapshots.head.SnapshotKeeper;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.SnapshotRepository;
import dev.muster.sstore.Sstore;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.UrlSstoreContract;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectSstoreTest extends UrlSstoreContract {
    private static final byte[] STATE = {1, 2, 3};

    private final MemorySstore service = new MemorySstore();

    @Override
    protected Sstore component() {
        return service;
    }

    @Override
    protected URI location() {
        return URI.create("mem://job");
    }

    private String key(String part) {
        return service.objects.keySet().stream()
                .filter(key -> key.contains(part))
                .findFirst()
                .orElseThrow();
    }

    private List<String> keys() {
        return service.objects.keySet().stream()
                .map(key -> key.replaceFirst("work-\\w+/", ""))
                .toList();
    }

    private String lock() {
        return new String(service.objects.get(key("locks/")), UTF_8);
    }

    private void changeLock(String regex, String replacement) {
        service.objects.put(
                key("locks/"), lock().replaceFirst(regex, replacement).getBytes(UTF_8));
    }

    @ParameterizedTest
    @CsvSource({
        "part-1,changed,state does not match its checksum",
        "part-1,cut,has 2 bytes instead of 3",
        "part-1,missing,is missing",
        "metadata-1,changed,does not match its checksum",
        "metadata-1,missing,is missing",
        "snapshots/,cut,cannot be read"
    })
    void namesDamage(String object, String damage, String said) throws IOException {
        SnapshotRepository job = beginJob();
        Snapshot snapshot = store(1, STATE);
        job.commit(snapshot);
        String key = key(object);
        switch (damage) {
            case "changed" -> service.objects.get(key)[1]++;
            case "cut" -> service.objects.put(key, Arrays.copyOf(service.objects.get(key), 2));
            default -> service.objects.remove(key);
        }
        assertThat(job.check(snapshot.id()).damage().orElseThrow()).contains(said);
        if (!object.startsWith("metadata")) {
            assertThatThrownBy(() -> restore(2, snapshot)).hasMessageContainingAll("rank 0 on node2", said);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"part-", "metadata-", "snapshots/"})
    void aServiceThatDoesNotAnswerIsNoDamage(String object) throws IOException {
        SnapshotRepository job = beginJob();
        Snapshot snapshot = store(1, STATE);
        job.commit(snapshot);
        service.unreachable = key -> key.contains(object);
        assertThatThrownBy(() -> job.check(snapshot.id())).hasMessage("no answer");
        service.unreachable = _ -> false;
    }

    @Test
    void aNodeThatCannotReachTheServiceFailsBeforeItsRanksStart() throws IOException {
        beginJob();
        service.unreachable = _ -> true;
        assertThatThrownBy(() -> nodes().prepare(2, RANK, Optional.empty()))
                .hasMessageContaining("cannot reach mem://job from node2: no answer");
        service.unreachable = _ -> false;
    }

    @Test
    void aFinishRecordOutlastsItsJobUntilItIsRemoved() throws IOException {
        SnapshotRepository job = beginJob();
        job.writeFinishRecord(STATE);
        close(job);
        SnapshotRepository next = beginJob();
        assertThat(next.readFinishRecord().orElseThrow()).isEqualTo(STATE);
        next.removeFinishRecord();
        assertThat(next.readFinishRecord()).isEmpty();
    }

    @Test
    void leavesOnlyItsSnapshotsAndWhatIsNotItsOwn() throws IOException {
        service.objects.put("data/notes", STATE);
        SnapshotRepository job = beginJob();
        Snapshot old = store(1, new byte[ObjectStore.MAX_BYTES + 1]);
        job.commit(old);
        job.commit(store(2, STATE));
        store(3, STATE);
        store(4, STATE);
        job.discard(RANK, 3);
        job.prune(List.of(old.id()), Set.of());
        job.tidy();
        List<String> kept =
                List.of("data/notes", "locks/1", "snapshots/snapshot-0-2", "data/metadata-2-0/0", "data/part-2-0-0/0");
        assertThat(keys()).containsAll(kept).contains("data/part-4-0-0/0").hasSize(kept.size() + 1);
        close(job);
        assertThat(keys()).containsExactlyInAnyOrderElementsOf(kept);
    }

    @Test
    void aJobWhoseLockWasTakenOverCommitsAndRemovesNothing() throws IOException {
        SnapshotRepository stopped = beginJob();
        Snapshot first = store(1, STATE);
        stopped.commit(first);
        Snapshot late = store(2, STATE);
        changeLock("^\\d+", "1");
        SnapshotRepository next = beginJob();
        Snapshot third = store(3, STATE);
        assertThatThrownBy(() -> stopped.commit(late)).hasMessageContaining("another job has taken it");
        assertThatThrownBy(() -> stopped.prune(List.of(first.id()), Set.of())).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> close(stopped)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> repository().lock()).hasMessageContainingAll("another job", "on head", "lapses in");
        next.commit(third);
        assertThat(SnapshotKeeper.checkAll(next))
                .containsOnlyKeys(first.id(), third.id())
                .allSatisfy((_, check) -> assertThat(check.damage()).isEmpty());
    }

    @Test
    void theLockOfADeadProcessIsTakenOverAtOnceOnlyOnItsOwnMachine() throws IOException {
        repository().lock();
        // No process has so high an id.
        changeLock(" head \\d+ ", " head 99999999 elsewhere");
        assertThatThrownBy(() -> repository().lock()).hasMessageContaining("process 99999999 on head");
        changeLock("elsewhere", "");
        repository().lock();
        assertThat(keys()).containsExactly("locks/2");
    }

    @Test
    void theLockIsRenewed() throws IOException {
        beginJob();
        for (int round = 0; round < 2; round++) {
            changeLock("^\\d+", "1");
            nodes().runUntil(() -> {
                nodes().loop.skip(Duration.ofSeconds(1));
                return !lock().startsWith("1 ");
            });
        }
        assertThatThrownBy(() -> repository().lock()).isInstanceOf(Refusal.class);
    }

    @Test
    void aRepeatedRequestIsNoSecondJob() throws IOException {
        service.repeats = true;
        SnapshotRepository job = beginJob();
        job.commit(store(1, STATE));
        assertThat(job.list()).hasSize(1);
    }

    @Test
    void refusesAServiceWithoutConditionalWrites() {
        service.conditional = false;
        assertThatThrownBy(() -> repository().lock()).hasMessageContaining("ignores conditional writes");
    }

    @Test
    void aRepositoryHasTheLastWordOnWhatIsKeptAndFound() throws IOException {
        SnapshotRepository earlier = beginJob();
        earlier.commit(store(1, STATE));
        earlier.commit(store(2, STATE));
        close(earlier);
        SnapshotRepository usual = component().openRepository(head(), location());
        List<Object> expired = new CopyOnWriteArrayList<>();
        InvocationHandler ownRules = (_, method, arguments) -> switch (method.getName()) {
            case "candidates" -> ((List<?>) arguments[0]).reversed();
            case "prune" -> expired.add(arguments[0] + " but " + arguments[1]);
            default -> method.invoke(usual, arguments);
        };
        SnapshotRepository own = (SnapshotRepository) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {SnapshotRepository.class}, ownRules);
        LockedRepository locked = LockedRepository.at(head(), location(), own, _ -> {});
        locked.keepNewest(1);
        SnapshotId first = new SnapshotId(0, 1);
        assertThat(locked.findNow(OptionalLong.empty()).snapshot().map(Snapshot::id))
                .contains(first);

        beginLaunch(usual);
        List<SavedRank> ranks = store(3, STATE).ranks();
        nodes().<Snapshot>await((done, failed) -> locked.commit(3, Map.of(), ranks, done, failed));
        nodes().<Boolean>await((done, _) -> locked.close(() -> done.accept(true)));
        assertThat(expired).containsExactly(List.of(new SnapshotId(0, 2)) + " but " + Set.of(first));
        assertThat(repository().list()).hasSize(3);
    }

    private Node head() {
        return new TestNode(0, nodes().loop).withFacility(new PooledThreads());
    }
}
