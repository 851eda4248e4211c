package dev.muster.sstore.central;

import dev.muster.compress.Compress;
import dev.muster.compress.gzip.GzipCompress;
import dev.muster.compress.none.NoCompress;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.posix.io.PooledThreads;
import dev.muster.posix.process.ThisProcess;
import dev.muster.snapshots.head.LockedRepository;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.testkit.RealTimeLoop;
import dev.muster.testkit.SstoreNodes;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** A process that saves three ranks over and over, and prints the number of each snapshot that is complete. */
final class SavingProcess {
    static final int RANKS = 3;

    private SavingProcess() {}

    static byte[] state(int rank, long number) {
        byte[] state = new byte[40_000];
        new Random(number * RANKS + rank).nextBytes(state);
        return state;
    }

    static LockedRepository lock(Path folder, RealTimeLoop loop) {
        // The index seeds the names of the work folders.
        Node node = new TestNode(ThisProcess.id(), loop).withFacility(new PooledThreads());
        return LockedRepository.inFolder(node, folder, ThisProcess.user(), _ -> {});
    }

    /** Takes the folder and how many to keep. It ends at the first failure. */
    public static void main(String[] arguments) {
        RealTimeLoop loop = new RealTimeLoop();
        LockedRepository folder = lock(Path.of(arguments[0]), loop);
        folder.keepNewest(Integer.parseInt(arguments[1]));
        int epoch = folder.nextEpoch();
        List<String> workspace = new ArrayList<>();
        folder.beginLaunch(workspace::add, refusal -> {
            throw refusal;
        });
        loop.runUntil(() -> !workspace.isEmpty());
        // Every other run packs, since that takes another way than the rename.
        Compress compress = epoch % 2 == 0 ? new NoCompress() : new GzipCompress();
        SstoreNodes nodes = new SstoreNodes(
                new CentralSstore(), compress, loop, Path.of(workspace.getFirst()), Path.of(folder.name()));
        try {
            for (int rank = 0; rank < RANKS; rank++) {
                nodes.prepare(rank, new ProcessName(1, rank, epoch), Optional.empty());
            }
            for (long number = 1; number < 10_000; number++) {
                System.out.println(save(nodes, folder, epoch, number).id().number());
            }
        } catch (IOException | Refusal e) {
            System.out.println(e.getMessage());
        }
    }

    private static Snapshot save(SstoreNodes nodes, LockedRepository folder, int epoch, long number)
            throws IOException {
        List<SavedRank> ranks = new ArrayList<>();
        for (int rank = 0; rank < RANKS; rank++) {
            ProcessName name = new ProcessName(1, rank, epoch);
            Path save = Files.createDirectory(nodes.on(rank).saveFolder(name).resolve(Long.toString(number)));
            Files.write(save.resolve("state"), state(rank, number));
            ranks.add(nodes.store(rank, name, number));
        }
        return nodes.await((done, failed) -> folder.commit(number, Map.of(), ranks, done, failed));
    }
}
