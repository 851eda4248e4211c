package dev.muster.dvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.Refusal;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The private folder in which a user's DVMs keep their sockets. Other hosts may share it. */
public final class DvmFolder {
    public static final String VARIABLE = "MUSTER_DVM_DIR";

    /** It names the DVM for the jobs that have no {@code --dvm}. */
    public static final String NAME_VARIABLE = "MUSTER_DVM";

    public static final String DEFAULT_NAME = "default";

    private static final int MAX_NAME_LENGTH = 40;
    private static final int MAX_SOCKET_PATH_BYTES = 106;
    private static final int FOLDER_AND_OTHERS_BITS = 0170077;
    private static final int PRIVATE_FOLDER = 0040000;
    private static final String LOCK = ".lock";
    static final Path THIS_PROCESS = Path.of("/proc/self");

    private final Path path;
    private final Object user;
    private final String hostName;
    private final String hostMark;

    /** The one that {@link #VARIABLE} names, or else one in /tmp, since TMPDIR may differ from shell to shell. */
    public DvmFolder() {
        this(System.getenv(VARIABLE));
    }

    public DvmFolder(@Nullable String wanted) {
        try (InputStream in = new FileInputStream("/proc/sys/kernel/hostname")) {
            hostName = new String(in.readAllBytes(), UTF_8).strip();
            user = Files.getAttribute(THIS_PROCESS, "unix:uid");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        hostMark = "@" + Integer.toHexString(hostName.hashCode());
        path = Path.of(wanted == null || wanted.isEmpty() ? "/tmp/muster-dvms-" + user : wanted)
                .toAbsolutePath();
    }

    public Path path() {
        return path;
    }

    /** Returns whether the folder exists, and refuses one that anybody else could use. */
    public boolean exists() {
        try {
            int mode = (Integer) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS);
            if ((mode & FOLDER_AND_OTHERS_BITS) != PRIVATE_FOLDER
                    || !user.equals(Files.getAttribute(path, "unix:uid", LinkOption.NOFOLLOW_LINKS))) {
                throw unusable("it is not a private folder of yours");
            }
            return true;
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw unusable("it cannot be reached");
        }
    }

    public Refusal unusable(String why) {
        return new Refusal(
                "cannot use " + path + " for DVMs: " + why,
                "Set " + VARIABLE + " to a short path of a folder that you own, with mode 700.");
    }

    public Refusal ofAnotherUser(String name) {
        return unusable("another user answers as '" + name + "'");
    }

    public Path socket(String name) {
        Path socket = file(name, ".sock");
        if (socket.toString().getBytes(UTF_8).length > MAX_SOCKET_PATH_BYTES) {
            throw unusable("a socket's path there would pass the limit of " + MAX_SOCKET_PATH_BYTES + " bytes");
        }
        return socket;
    }

    /** The file that a DVM keeps locked for as long as it lives. */
    public Path lock(String name) {
        return file(name, LOCK);
    }

    public Path log(String name) {
        return file(name, ".log");
    }

    /** Returns the names of this host's DVMs, dead ones included, in order. */
    public List<String> names() {
        List<String> names = new ArrayList<>();
        String[] files = exists() ? path.toFile().list() : null;
        for (String file : Objects.requireNonNullElse(files, new String[0])) {
            if (file.endsWith(hostMark + LOCK)) {
                names.add(file.substring(0, file.length() - (hostMark + LOCK).length()));
            }
        }
        Collections.sort(names);
        return names;
    }

    /** Says that no DVM of this name answers. */
    public Refusal absent(String name) {
        List<String> others = names();
        others.remove(name);
        return new Refusal(
                "you have no DVM '" + name + "' on " + hostName,
                "Start it with 'muster dvm start --name " + name + "'"
                        + (others.isEmpty() ? "." : ", or choose one of: " + String.join(", ", others) + "."));
    }

    private Path file(String name, String ending) {
        boolean valid = !name.isEmpty() && name.length() <= MAX_NAME_LENGTH;
        for (int i = 0; i < name.length(); i++) {
            char next = name.charAt(i);
            valid &= (next < 128 && Character.isLetterOrDigit(next)) || (i > 0 && "._-".indexOf(next) >= 0);
        }
        if (!valid) {
            throw new Refusal(
                    "a DVM cannot be named '" + name + "'",
                    "Use up to " + MAX_NAME_LENGTH
                            + " letters, digits, '.', '_' and '-', and start with a letter or digit.");
        }
        return path.resolve(name + hostMark + ending);
    }
}
