package dev.muster.server.preload;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.files.FileTasks;
import dev.muster.files.PathBytes;
import dev.muster.files.TreeTarget;
import dev.muster.files.TreeWriter;
import dev.muster.files.disk.Disk;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.preload.PreloadTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Writes preloaded files into a scratch folder of the launch. */
public final class DiskPreloadTarget implements PreloadTarget {
    private static final String OTHER_PLACE = "another place with --mca " + Frameworks.PRELOAD_DIR.name() + " FOLDER.";
    private static final String NOEXEC = "(noexec)";

    static Path parentOn(Node node) {
        String named = node.get(Frameworks.PRELOAD_DIR);
        if (named.isEmpty()) {
            return node.facility(Scratch.class).temporaryFolder();
        }
        if (!named.startsWith("/") || named.contains("\n")) {
            throw new Refusal(
                    Frameworks.PRELOAD_DIR.name() + " is '" + named + "', which is no absolute path",
                    "Name a folder that every host has, such as /var/tmp.");
        }
        return PathBytes.resolve(Path.of("/"), Bytes.utf8(named.substring(1)));
    }

    @Override
    public Folder open(Node node, Set<Bytes> programs, Consumer<String> warn, Consumer<Refusal> failed) {
        Scratch scratch = node.facility(Scratch.class);
        Path parent = parentOn(node);
        Path folder = scratch.reserve(parent);
        String problem = "cannot preload into " + parent + ": ";
        try {
            scratch.create(folder);
        } catch (Refusal e) {
            throw new Refusal(
                    problem + (Files.isDirectory(parent) ? "no folder can be made there" : "there is no such folder"),
                    "Pick " + OTHER_PLACE);
        }
        FileTasks tasks = new FileTasks(node);
        Path root = folder.resolve(FOLDER_NAME);
        TreeWriter writer = new TreeWriter(
                tasks,
                TreeTarget.at(root)
                        .checking(checkExecutable(
                                programs,
                                () -> tasks.answer(() -> warn.accept(
                                        "preloaded files cannot be executed in " + parent + " (noexec); --mca "
                                                + Frameworks.PRELOAD_DIR.name() + " FOLDER picks another place")))),
                reason -> failed.accept(new Refusal(
                        problem + reason,
                        (reason.endsWith(NOEXEC) ? "Pick " : "Make room there, or pick ") + OTHER_PLACE)));
        return new Folder() {
            @Override
            public Bytes path() {
                return Bytes.utf8(root.toString());
            }

            @Override
            public void write(Bytes chunk, Runnable written) {
                writer.write(chunk, written);
            }

            @Override
            public void remove(Runnable removed) {
                writer.close();
                tasks.cleanUp(() -> {
                    Disk.remove(folder);
                    node.loop().post(removed);
                });
            }
        };
    }

    /** On a noexec mount, a program of the job is refused. Other executable files cause one warning. */
    private static TreeTarget.FileCheck checkExecutable(Set<Bytes> programs, Runnable warn) {
        AtomicBoolean warned = new AtomicBoolean();
        return entry -> {
            if ((entry.mode() & PreloadRule.OWNER_EXECUTES) == 0 || Files.isExecutable(entry.path())) {
                return;
            }
            if (programs.contains(entry.name())) {
                throw new IOException("no program can be executed there " + NOEXEC);
            }
            if (!warned.getAndSet(true)) {
                warn.run();
            }
        };
    }
}
