package dev.muster.runtime.protocol;

import dev.muster.compress.Compress;
import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.mca.Selector;
import dev.muster.routed.Messenger;
import dev.muster.runtime.Frameworks;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.Sstore;
import dev.muster.sstore.Store;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What the daemons of a launch must know about snapshots.
 *
 * @param url where the snapshots are kept, unless that is a folder
 * @param workspace the launch's folder inside the snapshot folder, or its name at the URL
 * @param from the snapshot that the ranks restore
 * @param files present if the program writes restart files, and its ranks do not save into folders of their own
 * @param restartArguments by program, the words that replace its arguments when it goes on from a snapshot
 */
public record SavePlan(
        Optional<String> url,
        String workspace,
        Optional<SnapshotId> from,
        Optional<RestartFiles> files,
        Map<Integer, List<Bytes>> restartArguments) {
    /**
     * The program's own restart files.
     *
     * @param parts in how many parts the snapshot to restore is stored
     * @param newest the file in it that was finished last
     */
    public record RestartFiles(List<String> patterns, int parts, String newest) {}

    public Store open(Node node, Selector selector, Messenger messenger) {
        Sstore sstore = selector.one(Frameworks.SSTORE).component();
        Compress compress = selector.one(Frameworks.COMPRESS).component();
        Function<String, Compress> unpackers = name -> selector.required(Frameworks.COMPRESS, name, "the snapshot");
        return url.isPresent()
                ? sstore.openAt(node, messenger, URI.create(url.get()), workspace, compress, unpackers)
                : sstore.open(node, messenger, Path.of(workspace), compress, unpackers);
    }
}
