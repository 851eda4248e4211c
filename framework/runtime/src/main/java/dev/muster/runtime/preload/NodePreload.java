package dev.muster.runtime.preload;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.filem.PreloadList;
import dev.muster.filem.Preloader;
import dev.muster.filem.base.PreloadFolder;
import dev.muster.files.PathBytes;
import dev.muster.mca.Selector;
import dev.muster.odls.RankSpec;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.PreloadPlan;
import dev.muster.runtime.protocol.PreloadPlan.PreloadStopped;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A daemon's part in preloading for one launch. It has the filem component bring the files, and points the ranks at them. */
public final class NodePreload implements Preloader.Listener {
    /** The head waits only so long for the end of a launch. The removal goes on after it. */
    private static final Duration TIME_TO_REMOVE = Duration.ofSeconds(3);

    private final Node node;
    private final LaunchChannel channel;
    private final PreloadPlan plan;
    private final PreloadList files;
    private final Consumer<String> warn;
    private final Consumer<Refusal> failed;
    private final Preloader preloader;
    private @Nullable PreloadFolder folder;
    private Runnable afterRemoval = () -> {};
    private boolean over;

    /** Opens the component. On the head that starts to send. */
    public NodePreload(
            Node node,
            Selector selector,
            LaunchChannel channel,
            LaunchSpec spec,
            Consumer<String> warn,
            Consumer<Refusal> failed) {
        this.node = node;
        this.channel = channel;
        this.warn = warn;
        this.failed = failed;
        plan = spec.preload().orElseThrow();
        Map<Bytes, Path> sources = new LinkedHashMap<>();
        plan.sources().forEach((name, path) -> sources.put(name, PathBytes.resolve(Path.of("/"), path)));
        files = PreloadList.of(sources, Set.copyOf(plan.programs()));
        preloader =
                selector.required(Frameworks.FILEM, plan.filem(), "preloading").open(node, channel, files, this);
        if (channel.self() == Router.HEAD) {
            channel.typed().listen(PreloadStopped.class, (_, stopped) -> {
                if (!over) {
                    preloader.lost(stopped.daemon());
                }
            });
            boolean ranksHere = !spec.ranksOf(Router.HEAD).isEmpty();
            preloader.send(ranksHere ? spec.daemons() : spec.daemons().without(Ranges.of(Router.HEAD)));
        }
    }

    /** Calls back when every file is here. */
    public void receive(Runnable whole) {
        try {
            PreloadFolder made = new PreloadFolder(node);
            folder = made;
            preloader.receive(
                    made.path(),
                    () -> made.verify(
                            files,
                            () -> {
                                if (!over) {
                                    whole.run();
                                }
                            },
                            this::incomplete));
        } catch (Refusal e) {
            failed(e);
        }
    }

    private void incomplete(String reason) {
        failed(new Refusal(
                "filem-" + plan.filem() + " has finished preloading, but " + reason,
                "Tell its author, or pick another with --mca filem NAME."));
    }

    @Override
    public void warn(String text) {
        if (!over) {
            warn.accept(text);
        }
    }

    @Override
    public void failed(Refusal reason) {
        if (!over) {
            over = true;
            failed.accept(reason);
            channel.typed().sendToHead(new PreloadStopped(channel.self()));
        }
    }

    /** Returns the rank as it starts with the files: in their folder, unless the user named another. */
    public RankSpec settle(RankSpec rank) {
        Bytes path = Bytes.utf8(requireNonNull(folder).path().toString());
        List<Bytes> command = new ArrayList<>(rank.command());
        if (plan.startsCopies()) {
            Bytes program = command.getFirst();
            // A relative name is used where possible, since it is the same on every node.
            Bytes from = rank.directoryRequired() ? path : Bytes.utf8(".");
            command.set(0, Bytes.join(List.of(from, Bytes.utf8("/"), program.slice(program.lastIndexOf('/') + 1))));
        }
        return new RankSpec(
                rank.rank(),
                command,
                rank.environment().set("MUSTER_PRELOAD_DIR", path),
                rank.directoryRequired() ? rank.directory() : path,
                true,
                rank.input(),
                rank.cpus());
    }

    /** Closes the component, and calls back later, when the files are gone. */
    public void remove(Runnable removed) {
        over = true;
        Loop.Timer limit = node.loop().after(TIME_TO_REMOVE, () -> afterRemoval.run());
        afterRemoval = () -> {
            afterRemoval = () -> {};
            limit.cancel();
            removed.run();
        };
        preloader.close(() -> {
            if (folder == null) {
                node.loop().post(() -> afterRemoval.run());
            } else {
                folder.remove(() -> afterRemoval.run());
            }
        });
    }
}
