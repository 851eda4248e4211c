package dev.muster.server.preload;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Plugin;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.runtime.Installation;
import dev.muster.runtime.link.MusterSender;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The Muster and the Java that this process runs from, as the source of copies. It may itself be a copy. A run that sends nothing
 * uses this too, with no help from the AOT cache, so it keeps to classes that are loaded anyway.
 */
public final class LocalInstallation implements MusterSender {
    private static final long FNV_PRIME = 0x100000001b3L;
    private static final int LONGEST_PLUGIN_NAME = 60;

    final Path home;
    final Path javaHome = Path.of(System.getProperty("java.home"));

    private LocalInstallation(Path home) {
        this.home = home;
    }

    public static LocalInstallation at(Path home) {
        return new LocalInstallation(home);
    }

    /** Takes it into a daemon's use, which keeps a copy from being pruned. Returns the plug-ins with their paths here. */
    public List<Plugin> serve(Installation heads) {
        if (isCopy()) {
            CopyCache.hold(home);
        }
        return plugins(heads);
    }

    @Override
    public Starter open(Plm plm, Node node, Installation heads, Starter.Listener listener) {
        return new PreloadStarter(plm, node, this, heads, listener);
    }

    @Override
    public void examine() {
        try {
            if (isCopy()) {
                FileList.verify(home, () -> {});
            }
        } catch (IOException e) {
            throw new Refusal(
                    "in the copy of Muster in " + home + ", " + e.getMessage(),
                    "Remove that folder, and the next run sends it again.");
        }
    }

    /** Whether {@code --preload-muster} has brought it here. */
    boolean isCopy() {
        return new File(home + "/lib/" + CopyContents.JAVA_COMMAND).exists();
    }

    /** Returns the head's plug-ins with the paths that they have here. */
    List<Plugin> plugins(Installation heads) {
        if (!isCopy()) {
            return heads.pluginsAt(home.toString());
        }
        List<Plugin> here = new ArrayList<>();
        for (Plugin plugin : heads.plugins()) {
            here.add(plugin.movedTo(home + "/" + nameInCopy(here.size(), plugin)));
        }
        return here;
    }

    /** Jars from several folders may have one name, and a name in a tar archive must be short. */
    static String nameInCopy(int index, Plugin plugin) {
        StringBuilder name = new StringBuilder("plugins/" + index + "-");
        String own = new File(plugin.jar()).getName();
        for (int i = Math.max(0, own.length() - LONGEST_PLUGIN_NAME); i < own.length(); i++) {
            char next = own.charAt(i);
            name.append((next < 128 && Character.isLetterOrDigit(next)) || next == '.' ? next : '-');
        }
        return name.toString();
    }

    /** Returns the name of a copy's folder. It changes with the build, the JDK, the start-up cache and the plug-ins. */
    String copyName(Installation heads, boolean stockFelix) throws IOException {
        if (isCopy()) {
            return home.toFile().getName();
        }
        long hash = stockFelix ? 1 : 0;
        for (String folder : List.of("bin", "libexec", "lib", "lib/cache")) {
            String[] names = Objects.requireNonNullElse(new File(home + "/" + folder).list(), new String[0]);
            Arrays.sort(names);
            for (String name : names) {
                hash = mix(hash, new File(home + "/" + folder, name));
            }
        }
        for (String name : List.of("release", "lib/modules", "lib/server/libjvm.so", "conf/security/java.security")) {
            hash = mix(hash, new File(javaHome + "/" + name));
        }
        for (Plugin plugin : heads.plugins()) {
            hash = mix(mix(hash, plugin.checksum()), nameInCopy(0, plugin).hashCode());
        }
        return heads.version() + "-" + build() + "-" + architecture() + "-" + Long.toHexString(hash);
    }

    private static long mix(long hash, File file) {
        return file.isFile()
                ? mix(mix(mix(hash, file.getName().hashCode()), file.length()), file.lastModified())
                : hash;
    }

    private static long mix(long hash, long value) {
        return Long.rotateLeft((hash ^ value) * FNV_PRIME, 23);
    }

    String build() throws IOException {
        String classPath = read("lib/classpath");
        return classPath.substring(0, classPath.indexOf('\n'));
    }

    /** As {@code uname -m} says it. */
    static String architecture() {
        String name = System.getProperty("os.arch");
        return name.equals("amd64") ? "x86_64" : name;
    }

    String read(String name) throws IOException {
        try (InputStream in = new FileInputStream(home + "/" + name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
