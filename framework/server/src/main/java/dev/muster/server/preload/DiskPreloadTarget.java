package dev.muster.server.preload;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.preload.PreloadTarget;
import dev.muster.snapshots.Errands;
import dev.muster.snapshots.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Writes preloaded files into a scratch folder of the launch. */
public final class DiskPreloadTarget implements PreloadTarget {
    private static final String REMEDY =
            "Make room there, or pick another place with --mca " + Frameworks.PRELOAD_DIR.name() + " FOLDER.";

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
        return Names.resolve(Path.of("/"), Bytes.utf8(named.substring(1)));
    }

    @Override
    public Folder open(Node node, Consumer<String> warn, Consumer<Refusal> failed) {
        Scratch scratch = node.facility(Scratch.class);
        Path parent = parentOn(node);
        Path folder = scratch.reserve(parent);
        String problem = "cannot preload into " + parent + ": ";
        try {
            scratch.create(folder);
        } catch (Refusal e) {
            throw new Refusal(
                    problem + (Files.isDirectory(parent) ? "no folder can be made there" : "there is no such folder"),
                    "Pick another place with --mca " + Frameworks.PRELOAD_DIR.name() + " FOLDER.");
        }
        Errands errands = new Errands(node.loop());
        Unpacking unpacking = new Unpacking(folder, warning -> errands.answer(() -> warn.accept(warning)));
        return new Folder() {
            // Chunks that were queued behind a failed one make no sense without it.
            private boolean broken;

            @Override
            public Bytes path() {
                return Bytes.utf8(folder.resolve(FOLDER_NAME).toString());
            }

            @Override
            public void write(Bytes chunk, Runnable written) {
                errands.run(() -> unpack(chunk), _ -> written.run(), reason -> {
                    errands.cancel();
                    failed.accept(new Refusal(
                            problem + reason,
                            reason.endsWith("(noexec)")
                                    ? "Pick another place with --mca " + Frameworks.PRELOAD_DIR.name() + " FOLDER."
                                    : REMEDY));
                });
            }

            private boolean unpack(Bytes chunk) throws IOException {
                if (!broken) {
                    broken = true;
                    unpacking.write(chunk);
                    broken = false;
                }
                return broken;
            }

            @Override
            public void remove(Runnable removed) {
                errands.cancel();
                errands.always(() -> {
                    unpacking.remove();
                    node.loop().post(removed);
                });
            }
        };
    }
}
