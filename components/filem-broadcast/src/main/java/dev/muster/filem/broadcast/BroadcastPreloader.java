package dev.muster.filem.broadcast;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.filem.Filem;
import dev.muster.filem.PreloadList;
import dev.muster.filem.Preloader;
import dev.muster.files.TreeEntry;
import dev.muster.files.TreeTarget;
import dev.muster.files.TreeTransfers;
import dev.muster.routed.Messenger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One node's ends of a launch's broadcast. */
final class BroadcastPreloader implements Preloader {
    private static final int HEAD = 0;
    private static final String TRANSFER = "files";
    private static final String OTHER_PLACE = "another place with --mca " + Filem.PRELOAD_DIR.name() + " FOLDER.";
    private static final String NOEXEC = "(noexec)";

    private final Node node;
    private final PreloadList files;
    private final Listener listener;
    private final Path parent;
    private final TreeTransfers transfers;
    private TreeTransfers.@Nullable Transfer incoming;
    private boolean warned;

    BroadcastPreloader(Node node, Messenger messenger, PreloadList files, Listener listener) {
        this.node = node;
        this.files = files;
        this.listener = listener;
        parent = Filem.parentFolder(node);
        transfers = new TreeTransfers(node, messenger, "filem.broadcast");
    }

    @Override
    public void send(Ranges members) {
        transfers.broadcast(
                TRANSFER,
                members,
                BroadcastFilem.walk(files, parent),
                () -> {},
                reason -> listener.failed(new Refusal(
                        "cannot preload: " + reason,
                        "Check the names after --preload-files, and the files' permissions.")));
    }

    @Override
    public void receive(Path folder, Runnable whole) {
        incoming = transfers.receive(
                TRANSFER,
                HEAD,
                TreeTarget.at(folder).checking(this::checkExecutable),
                whole,
                reason -> listener.failed(new Refusal(
                        "cannot preload into " + parent + ": " + reason,
                        (reason.endsWith(NOEXEC) ? "Pick " : "Make room there, or pick ") + OTHER_PLACE)));
    }

    /** On a noexec mount, a program of the job is refused. Other executable files cause one warning. */
    private void checkExecutable(TreeEntry copy) throws IOException {
        if ((copy.mode() & PreloadRule.OWNER_EXECUTES) == 0 || Files.isExecutable(copy.path())) {
            return;
        }
        if (files.programs().contains(copy.name())) {
            throw new IOException("no program can be executed there " + NOEXEC);
        }
        if (!warned) {
            warned = true;
            node.loop()
                    .post(() -> listener.warn("preloaded files cannot be executed in " + parent + " (noexec); --mca "
                            + Filem.PRELOAD_DIR.name() + " FOLDER picks another place"));
        }
    }

    @Override
    public void lost(int member) {
        transfers.lost(member);
    }

    @Override
    public void close(Runnable closed) {
        transfers.close();
        if (incoming == null) {
            closed.run();
        } else {
            incoming.cancel(closed);
        }
    }
}
