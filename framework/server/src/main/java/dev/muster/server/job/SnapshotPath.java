package dev.muster.server.job;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Setting;
import dev.muster.mca.Settings;
import dev.muster.posix.process.ThisProcess;
import dev.muster.snapshots.head.FolderRepository;
import dev.muster.snapshots.head.LockedRepository;
import dev.muster.sstore.SnapshotCheck;
import dev.muster.sstore.SnapshotId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A snapshot folder.
 *
 * @param path as the head reaches it
 */
public record SnapshotPath(String name, Path path) implements SnapshotLocation {
    @Override
    public List<Setting> toStore(List<Setting> given) {
        return given;
    }

    @Override
    public Opener select(Function<Settings, Node> nodes) {
        Node node = nodes.apply(new Settings());
        return (restart, say) -> {
            if (restart && !Files.isDirectory(path)) {
                throw new Refusal(
                        "there is no folder " + name,
                        "Name the one that was given to --snapshot-dir: muster restart DIR.");
            }
            return LockedRepository.inFolder(node, path, ThisProcess.user(), say);
        };
    }

    @Override
    public Map<SnapshotId, SnapshotCheck> checkAll(Function<Settings, Node> nodes) {
        return FolderRepository.checkAll(path);
    }
}
