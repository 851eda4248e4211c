package dev.muster.files;

import dev.muster.core.Bytes;
import dev.muster.files.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** Goes through some files and all that is below them, each folder before its content. It blocks. */
public final class TreeWalk implements TreeSource {
    /** Decides what becomes of each file, or refuses it. The walk enters whatever it calls a folder. */
    @FunctionalInterface
    @ConsumerType
    public interface Rule {
        /** Returns the entry for the file at {@code path}, whose copy is to have this name. */
        TreeEntry describe(Path path, Bytes name) throws IOException;
    }

    private record OpenFolder(Path resolved, Bytes name, Iterator<Path> content) {}

    private static final Bytes SLASH = Bytes.utf8("/");

    private final Iterator<Map.Entry<Bytes, Path>> roots;
    private final Rule rule;
    private final Deque<OpenFolder> folders = new ArrayDeque<>();

    /** The keys of {@code roots} are the names of the copies. */
    public TreeWalk(Map<Bytes, Path> roots, Rule rule) {
        this.roots = roots.entrySet().iterator();
        this.rule = rule;
    }

    @Override
    public @Nullable TreeEntry next() throws IOException {
        while (!folders.isEmpty() && !folders.getLast().content.hasNext()) {
            folders.removeLast();
        }
        if (folders.isEmpty()) {
            Map.Entry<Bytes, Path> root = roots.hasNext() ? roots.next() : null;
            return root == null ? null : visit(root.getValue(), root.getKey());
        }
        Path path = folders.getLast().content.next();
        return visit(path, Bytes.join(List.of(folders.getLast().name, SLASH, PathBytes.lastName(path))));
    }

    /** For a caller that only wants the rule applied. */
    public void visitAll() throws IOException {
        while (next() != null) {
            // The rule has seen the entry.
        }
    }

    private TreeEntry visit(Path path, Bytes name) throws IOException {
        TreeEntry found = rule.describe(path, name);
        if (found.kind() == TreeEntry.Kind.FOLDER) {
            for (OpenFolder above : folders) {
                if (above.resolved.startsWith(found.path())) {
                    throw new IOException(path + " is a link to a folder that holds it");
                }
            }
            folders.add(new OpenFolder(found.path(), name, Disk.entries(path).iterator()));
        }
        return found;
    }
}
