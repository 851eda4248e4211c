package dev.muster.mca;

import dev.muster.core.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.GroupPrincipal;
import java.util.List;

/**
 * A plug-in runs as the user, so nobody else may be able to change it, or any step on the way to it.
 *
 * @param home the installation. Its owner is trusted, like the user and root, since they could change Muster itself.
 */
public record PluginTrust(Path home) {
    private static final int GROUP_WRITES = 0020;
    private static final int OTHERS_WRITE = 0002;
    private static final int STICKY = 01000;

    /** Refuses the jar if another user can write to it, or put another in its place. */
    void require(Path jar) {
        try {
            // Also ends a loop of links before the walk can enter it.
            Path real = jar.toRealPath();
            // In a user namespace, root's files do not show as 0's.
            List<Object> trusted = List.of(0, owner(Path.of("/")), owner(Path.of("/proc/self")), owner(home));
            walk(jar, jar.toAbsolutePath(), trusted);
            for (Path folder : List.of(
                    jar.toAbsolutePath().resolve("..").normalize(),
                    real.resolve("..").normalize())) {
                requireUnshared(jar, folder, false);
            }
        } catch (IOException e) {
            throw new Refusal(
                    "cannot tell who may change the plug-in " + jar + ": " + e.getMessage(), "Mend or remove it.");
        }
    }

    private static void walk(Path jar, Path path, List<Object> trusted) throws IOException {
        Path reached = Path.of("/");
        for (Path name : path) {
            Path step = reached.resolve(name);
            if (!trusted.contains(Files.getAttribute(step, "unix:uid", LinkOption.NOFOLLOW_LINKS))) {
                throw refusal(
                        jar,
                        step + " belongs to "
                                + Files.getOwner(step, LinkOption.NOFOLLOW_LINKS)
                                        .getName(),
                        "Copy the plug-in to a folder of your own.");
            }
            if (Files.isSymbolicLink(step)) {
                walk(jar, reached.resolve(Files.readSymbolicLink(step)), trusted);
            } else {
                // In a sticky folder such as /tmp, others can add entries but not replace the next step.
                requireUnshared(jar, step, Files.isDirectory(step));
            }
            reached = step.toRealPath();
        }
    }

    private static void requireUnshared(Path jar, Path step, boolean stickySuffices) throws IOException {
        int mode = (Integer) Files.getAttribute(step, "unix:mode");
        boolean shared = (mode & OTHERS_WRITE) != 0 || ((mode & GROUP_WRITES) != 0 && !hasPrivateGroup(step));
        if (shared && !(stickySuffices && (mode & STICKY) != 0)) {
            throw refusal(jar, "other users can write to " + step, "Run chmod go-w on that, or move the plug-in.");
        }
    }

    /** Many systems give each user a group of the same name, and a umask that lets it write. */
    private static boolean hasPrivateGroup(Path file) throws IOException {
        GroupPrincipal group = (GroupPrincipal) Files.getAttribute(file, "unix:group");
        return group.getName().equals(Files.getOwner(file).getName());
    }

    private static Object owner(Path file) throws IOException {
        return Files.getAttribute(file, "unix:uid");
    }

    private static Refusal refusal(Path jar, String why, String remedy) {
        return new Refusal("the plug-in " + jar + " is not safe to load: " + why, remedy);
    }
}
