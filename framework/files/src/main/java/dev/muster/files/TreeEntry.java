package dev.muster.files;

import dev.muster.core.Bytes;
import java.nio.file.Path;
import java.util.Optional;

/** A file, folder or link in a tree: where it lies, and how its copy is to be made. */
public final class TreeEntry {
    /** What an entry is. */
    public enum Kind {
        FILE,
        FOLDER,
        LINK
    }

    /** What the receiver is told. */
    record EntryHeader(Kind kind, Bytes name, int mode, long size, Optional<Long> modifiedMs, Bytes linkTarget) {}

    private final Path path;
    private final EntryHeader header;

    TreeEntry(Path path, EntryHeader header) {
        this.path = path;
        this.header = header;
    }

    /** A plain file. The transfer fails unless it has this size when it is read. The path's last step may be no link. */
    public static TreeEntry file(Path path, Bytes name, int mode, long size) {
        return new TreeEntry(path, new EntryHeader(Kind.FILE, name, mode, size, Optional.empty(), Bytes.EMPTY));
    }

    /** A folder, without its content. The mode must let the owner fill it. The path's last step may be no link. */
    public static TreeEntry folder(Path path, Bytes name, int mode) {
        return new TreeEntry(path, new EntryHeader(Kind.FOLDER, name, mode, 0, Optional.empty(), Bytes.EMPTY));
    }

    /** A symbolic link to a relative target. */
    public static TreeEntry link(Path path, Bytes name, Path target) {
        return new TreeEntry(
                path, new EntryHeader(Kind.LINK, name, 0, 0, Optional.empty(), PathBytes.ofRelative(target)));
    }

    /** Returns this file with a time of modification. The copy gets it, and the original must keep it until it is read. */
    public TreeEntry modifiedAt(long epochMs) {
        return new TreeEntry(
                path, new EntryHeader(kind(), name(), mode(), size(), Optional.of(epochMs), header.linkTarget));
    }

    /** Where it lies on this node. */
    public Path path() {
        return path;
    }

    public Kind kind() {
        return header.kind;
    }

    /** Its path below the root of the copy, with {@code /} between the steps. */
    public Bytes name() {
        return header.name;
    }

    /** The copy's permissions, such as {@code 0644}. No umask applies. */
    public int mode() {
        return header.mode;
    }

    /** In bytes; 0 unless it is a file. */
    public long size() {
        return header.size;
    }

    EntryHeader header() {
        return header;
    }
}
