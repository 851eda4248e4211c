package dev.muster.server.node;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.Framing;
import dev.muster.services.Services;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Set;

/** What takes the place of a daemon's standard input where the launcher carries none: a private file, and its folder. */
final class BriefingFile {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final String PRIVACY_REMEDY =
            "The daemon must run as the user who started the job, and the file system must keep owners and permissions.";

    private final Path file;
    private final Path folder;

    BriefingFile(Path path) {
        file = path.toAbsolutePath();
        folder = file.resolve("..").normalize();
    }

    /** Returns the briefing and removes the file, or refuses. Whoever could have written it could command this daemon. */
    Bytes take(int maxBytes) {
        // All goes through the open folder, so that nobody can put another in its place after the checks.
        try (DirectoryStream<Path> opened = Files.newDirectoryStream(folder)) {
            SecureDirectoryStream<Path> directory = (SecureDirectoryStream<Path>) opened;
            Path name = folder.relativize(file);
            requirePrivate(
                    folder,
                    directory.getFileAttributeView(PosixFileAttributeView.class).readAttributes());
            PosixFileAttributes attributes = directory
                    .getFileAttributeView(name, PosixFileAttributeView.class, NOFOLLOW_LINKS)
                    .readAttributes();
            if (!attributes.isRegularFile()) {
                throw notABriefing();
            }
            requirePrivate(file, attributes);
            Bytes briefing;
            try (SeekableByteChannel channel = directory.newByteChannel(name, Set.of(READ, NOFOLLOW_LINKS))) {
                briefing = new Framing((int) Math.min(maxBytes, attributes.size())).read(channel);
            }
            if (Integer.BYTES + briefing.length() != attributes.size()) {
                throw notABriefing();
            }
            directory.deleteFile(name);
            return briefing;
        } catch (EOFException | ProtocolException e) {
            throw notABriefing();
        } catch (IOException e) {
            throw new Refusal(
                    "the daemon cannot read and remove its briefing " + file,
                    "That folder must be writable on this host. If it is gone, the launch was given up.");
        }
    }

    private static void requirePrivate(Path path, PosixFileAttributes attributes) throws IOException {
        if (!attributes.owner().equals(Files.getOwner(Path.of("/proc/self")))) {
            throw new Refusal(
                    "the daemon's briefing is not private: " + path + " belongs to "
                            + attributes.owner().getName(),
                    PRIVACY_REMEDY);
        }
        String mode = PosixFilePermissions.toString(attributes.permissions());
        if (!mode.endsWith("------")) {
            throw new Refusal(
                    "the daemon's briefing is not private: " + path + " has the mode " + mode, PRIVACY_REMEDY);
        }
    }

    private Refusal notABriefing() {
        return new Refusal(file + " is not a daemon's briefing", "Only 'muster run' starts daemons.");
    }

    /** Calls back once the folder is known to be gone. A file server that does not answer ends no daemon. */
    void whenFolderRemoved(Node node, Runnable removed) {
        Runnable again = () -> whenFolderRemoved(node, removed);
        node.loop()
                .after(
                        BETWEEN_LOOKS,
                        () -> Services.of(node)
                                .newWorker()
                                .call(
                                        () -> Files.notExists(folder),
                                        gone -> (gone ? removed : again).run(),
                                        _ -> again.run()));
    }
}
