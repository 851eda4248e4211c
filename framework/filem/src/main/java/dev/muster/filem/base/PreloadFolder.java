package dev.muster.filem.base;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.filem.Filem;
import dev.muster.filem.PreloadList;
import dev.muster.files.FileTasks;
import dev.muster.files.Folders;
import dev.muster.files.PathBytes;
import dev.muster.services.Services;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Where the files of one launch lie on a node. */
public final class PreloadFolder {
    /** The last step of every such folder's path. */
    public static final String NAME = "muster-preloaded";

    private final FileTasks tasks;
    private final Path parent;

    /** Makes a private parent for it, or refuses. */
    public PreloadFolder(Node node) {
        tasks = new FileTasks(node);
        Scratch scratch = Services.of(node).scratch();
        Path place = Filem.parentFolder(node);
        parent = scratch.reserve(place);
        try {
            scratch.create(parent);
        } catch (Refusal e) {
            throw new Refusal(
                    "cannot preload into " + place + ": "
                            + (Files.isDirectory(place) ? "no folder can be made there" : "there is no such folder"),
                    "Pick another place with --mca " + Filem.PRELOAD_DIR.name() + " FOLDER.");
        }
    }

    public Path path() {
        return parent.resolve(NAME);
    }

    /** Looks for each copy, so that no rank starts without one that a component has left out. */
    public void verify(PreloadList files, Runnable present, Consumer<String> absent) {
        FileTasks.Task<PreloadList> look = () -> {
            for (Bytes name : files.sources().keySet()) {
                if (!Files.exists(PathBytes.resolve(path(), name))) {
                    throw new NoSuchFileException("'" + name + "'");
                }
            }
            return files;
        };
        tasks.run(look, _ -> present.run(), absent);
    }

    /** No other answer comes after this call. */
    public void remove(Runnable removed) {
        tasks.cancel();
        tasks.cleanUp(() -> Folders.remove(parent), removed);
    }
}
