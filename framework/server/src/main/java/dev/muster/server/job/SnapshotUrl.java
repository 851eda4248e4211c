package dev.muster.server.job;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.files.disk.Disk;
import dev.muster.mca.Resolver;
import dev.muster.mca.Selector;
import dev.muster.mca.Setting;
import dev.muster.mca.Settings;
import dev.muster.runtime.snapshots.SstoreChoice;
import dev.muster.server.node.Configuration;
import dev.muster.snapshots.head.LockedRepository;
import dev.muster.snapshots.head.SnapshotKeeper;
import dev.muster.sstore.SnapshotCheck;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.SnapshotRepository;
import dev.muster.sstore.Sstore;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A place for snapshots that an sstore component keeps.
 *
 * @param configuration the parameters by which it is reached, which cannot come from a snapshot
 */
public record SnapshotUrl(URI url, Configuration configuration) implements SnapshotLocation {
    /** One slash counts, so that a slip of the finger makes no folder called "s3:". */
    public static boolean isUrl(String name) {
        return name.contains(":/") && name.matches("(?s)[A-Za-z][A-Za-z0-9+.-]*:/.*");
    }

    /** Returns the URL with its scheme in lower case, or refuses. */
    public static URI parse(String name) {
        if (name.matches("(?s)[^:]*:/+[^/@]*:.*@.*")) {
            throw new Refusal(
                    "the URL for the snapshots holds a password, which other users could read",
                    "Take it out. 'muster info sstore' lists the parameters that the stores take.");
        }
        int colon = name.indexOf(':');
        String reason = "its scheme must be followed by //";
        try {
            if (name.startsWith("://", colon)) {
                return new URI(name.substring(0, colon).toLowerCase(Locale.ROOT) + name.substring(colon));
            }
        } catch (URISyntaxException e) {
            reason = e.getReason().toLowerCase(Locale.ROOT);
        }
        throw new Refusal(
                "'" + name + "' is no good URL: " + reason,
                "Write it like s3://bucket/job. A folder of this name is ./" + name + ".");
    }

    @Override
    public String name() {
        return url.toString();
    }

    /** The head and the daemons must reach the store in the same way, and the head has done so before it reads these. */
    @Override
    public List<Setting> toStore(List<Setting> given) {
        return given.stream()
                .filter(setting -> !Resolver.canonical(setting.name()).matches("sstore(_(?!base_).*)?"))
                .toList();
    }

    private Selector.Chosen<Sstore> choose(Node node) {
        return SstoreChoice.choose(node, configuration.selector(node), Optional.of(url));
    }

    @Override
    public Opener select(Function<Settings, Node> nodes) {
        Node node = nodes.apply(configuration.settings());
        Selector.Chosen<Sstore> sstore = choose(node);
        return (restart, say) -> {
            try {
                if (restart) {
                    requireSnapshots(sstore.component(), node);
                }
                return LockedRepository.at(node, url, sstore.component().openRepository(node, url), say);
            } catch (IOException e) {
                throw unusable(sstore, e);
            }
        };
    }

    /** Before the lock, which would leave a trace at a mistyped URL. */
    private void requireSnapshots(Sstore sstore, Node node) throws IOException {
        try (SnapshotRepository repository = sstore.openRepository(node, url)) {
            if (repository.list().isEmpty()) {
                throw new Refusal(
                        url + " holds no snapshot",
                        "Name the URL that was given to --snapshot-dir, or start the job afresh with 'muster run'.");
            }
        }
    }

    @Override
    public Map<SnapshotId, SnapshotCheck> checkAll(Function<Settings, Node> nodes) {
        Node node = nodes.apply(configuration.settings());
        Selector.Chosen<Sstore> sstore = choose(node);
        try (SnapshotRepository repository = sstore.component().openRepository(node, url)) {
            return SnapshotKeeper.checkAll(repository);
        } catch (IOException e) {
            throw unusable(sstore, e);
        }
    }

    private Refusal unusable(Selector.Chosen<Sstore> sstore, IOException problem) {
        return new Refusal(
                "cannot use the snapshots at " + url + ": " + Disk.describe(problem),
                "Check the URL, and the parameters that 'muster info sstore " + sstore.name() + "' lists.");
    }
}
