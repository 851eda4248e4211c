package dev.muster.server.preload;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.snapshots.Disk;
import dev.muster.snapshots.Names;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Goes through the named files and all that is below them, each folder before its content. It blocks. */
final class Walk {
    static final int MAX_ITEMS = 1_000_000;

    private static final int TYPE_BITS = 0170000;
    private static final int FOLDER_TYPE = 0040000;
    private static final int FILE_TYPE = 0100000;
    private static final int PERMISSION_BITS = 0777;
    private static final Path ROOT = Path.of("/");
    private static final Bytes SLASH = Bytes.utf8("/");

    /** A file that the user named. */
    record Root(Path source, Bytes name, boolean program) {}

    private record Level(Path real, Bytes name, Iterator<Path> entries) {}

    private final Iterator<Root> roots;
    private final Path landing;
    private final Deque<Level> levels = new ArrayDeque<>();
    private int count;

    /** No folder may hold {@code landing}, where it would meet its own copy. */
    Walk(List<Root> roots, Path landing) throws IOException {
        this.roots = roots.iterator();
        this.landing = Files.exists(landing) ? landing.toRealPath() : landing;
    }

    /** Returns null at the end. */
    @Nullable
    Item next() throws IOException {
        while (!levels.isEmpty() && !levels.getLast().entries.hasNext()) {
            levels.removeLast();
        }
        if (levels.isEmpty()) {
            Root root = roots.hasNext() ? roots.next() : null;
            return root == null ? null : visit(root.source, root.name, root.program);
        }
        if (++count > MAX_ITEMS) {
            throw new IOException("the folders hold more than the limit of " + MAX_ITEMS + " files");
        }
        Path source = levels.getLast().entries.next();
        Bytes name = Bytes.join(List.of(levels.getLast().name, SLASH, Names.lastName(source)));
        return Files.isSymbolicLink(source) && pointsDown(Files.readSymbolicLink(source))
                ? new Item(Item.Kind.LINK, source, name, 0, 0, 0)
                : visit(source, name, false);
    }

    static Bytes targetOf(Item link) throws IOException {
        List<Bytes> parts = new ArrayList<>();
        for (Path step : Files.readSymbolicLink(link.source())) {
            parts.add(Names.lastName(ROOT.resolve(step)));
            parts.add(SLASH);
        }
        return Bytes.join(parts.subList(0, parts.size() - 1));
    }

    /** What such a link points to travels with it. */
    private static boolean pointsDown(Path target) {
        for (Path step : target) {
            if (step.toString().equals("..")) {
                return false;
            }
        }
        return !target.isAbsolute();
    }

    private Item visit(Path source, Bytes name, boolean program) throws IOException {
        Map<String, Object> found = Files.readAttributes(source, "unix:mode,size,lastModifiedTime");
        int mode = (Integer) requireNonNull(found.get("mode"));
        Item.Kind kind = program ? Item.Kind.PROGRAM : Item.Kind.FILE;
        if ((mode & TYPE_BITS) == FOLDER_TYPE) {
            kind = Item.Kind.FOLDER;
            enter(source, name);
        } else if ((mode & TYPE_BITS) != FILE_TYPE) {
            throw new IOException(source + " is neither a plain file nor a folder");
        } else if (!Files.isReadable(source)) {
            throw new AccessDeniedException(source.toString());
        }
        return new Item(
                kind,
                source,
                name,
                mode & PERMISSION_BITS,
                (Long) requireNonNull(found.get("size")),
                ((FileTime) requireNonNull(found.get("lastModifiedTime"))).toMillis());
    }

    private void enter(Path folder, Bytes name) throws IOException {
        Path real = folder.toRealPath();
        for (Level level : levels) {
            if (level.real.startsWith(real)) {
                throw new IOException(folder + " is a link to a folder that holds it");
            }
        }
        if (landing.startsWith(real)) {
            throw new IOException(folder + " would hold its own copy, which is made in " + landing);
        }
        levels.add(new Level(real, name, Disk.entries(folder).iterator()));
    }
}
