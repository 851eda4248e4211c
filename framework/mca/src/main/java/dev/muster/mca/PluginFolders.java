package dev.muster.mca;

import dev.muster.core.Environment;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;

/** Where plug-ins are looked for. */
public final class PluginFolders {
    private PluginFolders() {}

    /** The installation's own folder of plug-ins, and then the user's. */
    public static List<String> of(Path installation, Environment environment) {
        List<String> folders = new ArrayList<>(List.of(installation + "/plugins"));
        for (String folder : environment.text("MUSTER_PLUGIN_PATH").orElse("").split(":", -1)) {
            if (!folder.isEmpty()) {
                folders.add(new File(folder).getAbsolutePath());
            }
        }
        return folders;
    }

    /** Returns the folders' jars, each folder's by name. */
    public static List<Path> jarsIn(List<String> folders) {
        List<Path> all = new ArrayList<>();
        for (String folder : new LinkedHashSet<>(folders)) {
            File[] jars = Objects.requireNonNullElse(
                    new File(folder).listFiles((in, name) -> name.endsWith(".jar")), new File[0]);
            Arrays.sort(jars);
            for (File jar : jars) {
                all.add(jar.toPath());
            }
        }
        return all;
    }
}
