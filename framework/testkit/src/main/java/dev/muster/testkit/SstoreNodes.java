package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.compress.Compress;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.posix.io.PooledThreads;
import dev.muster.routed.Messenger;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.Sstore;
import dev.muster.sstore.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** An sstore component, opened on a chain of three nodes. The files are real, and the test's thread runs the loop. */
public final class SstoreNodes implements AutoCloseable {
    public final RealTimeLoop loop;
    public final TestNetwork network;

    private final VirtualLoop wires = new VirtualLoop();
    private final List<Store> stores = new ArrayList<>();

    private record LocalFolder(Path temporaryFolder, int member) implements Scratch {
        @Override
        public Path reserve(Path parent) {
            return parent.resolve("node" + member);
        }

        @Override
        public void create(Path reserved) {
            if (!reserved.toFile().mkdir()) {
                throw new Refusal("cannot make the folder " + reserved, "Name another.");
            }
        }

        @Override
        public void removeAtEnd(Path file) {
            // The test removes the whole temporary folder.
        }
    }

    /** The nodes' own files go in {@code temporary}. */
    public SstoreNodes(Sstore component, Compress compress, RealTimeLoop loop, Path workspace, Path temporary) {
        this(loop, temporary, (node, messenger) -> component.open(node, messenger, workspace, compress, _ -> compress));
    }

    SstoreNodes(RealTimeLoop loop, Path temporary, BiFunction<TestNode, Messenger, Store> open) {
        this.loop = loop;
        this.network = new TestNetwork(wires, TestNetwork.tree(3, member -> member - 1), 1);
        for (int member = 0; member < 3; member++) {
            TestNode node = new TestNode(member, loop)
                    .withFacility(new LocalFolder(temporary, member))
                    .withFacility(new PooledThreads());
            stores.add(open.apply(node, network.messenger(member)));
        }
    }

    public Store on(int member) {
        return stores.get(member);
    }

    public void runUntil(BooleanSupplier condition) {
        loop.runUntil(() -> {
            wires.advance(Duration.ofSeconds(1));
            return condition.getAsBoolean();
        });
    }

    /** Makes a request, and returns its answer or throws its refusal. */
    public <T> T await(BiConsumer<Consumer<T>, Consumer<Refusal>> request) {
        List<T> answers = new ArrayList<>();
        List<Refusal> refusals = new ArrayList<>();
        request.accept(answers::add, refusals::add);
        assertThat(answers.size() + refusals.size())
                .as("answers from inside the call")
                .isZero();
        runUntil(() -> answers.size() + refusals.size() > 0);
        if (!refusals.isEmpty()) {
            throw refusals.getFirst();
        }
        return answers.getFirst();
    }

    /** Returns the save folder. */
    public Path prepare(int member, ProcessName rank, Optional<SnapshotId> from) {
        Store store = on(member);
        return await((done, failed) -> store.prepare(rank, from, () -> done.accept(store.saveFolder(rank)), failed));
    }

    public SavedRank store(int member, ProcessName rank, long number) {
        return await((done, failed) -> on(member).store(rank, number, done, failed));
    }

    @Override
    public void close() {
        stores.forEach(Store::close);
    }
}
