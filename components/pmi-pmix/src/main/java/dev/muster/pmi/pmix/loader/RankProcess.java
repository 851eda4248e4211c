package dev.muster.pmi.pmix.loader;

import dev.muster.core.Environment;
import dev.muster.posix.process.OtherProcess;
import dev.muster.posix.process.ProcessTable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The process of a rank that has connected. Its memory map shows which libpmix it uses, whether a module, an RPATH, an
 * interpreter or a wrapper script has led to that.
 */
record RankProcess(List<String> libraries, Environment environment, String directory) {
    /** Of this user's processes with the rank's variables, returns the one with a libpmix, or else the newest. It may block. */
    static Optional<RankProcess> find(String job, int rank) {
        RankProcess newest = null;
        for (int pid : newestFirst()) {
            String variables =
                    "\0" + ProcessTable.read("/proc/" + pid + "/environ").toLatin1();
            if (variables.contains("\0PMIX_NAMESPACE=" + job + "\0")
                    && variables.contains("\0PMIX_RANK=" + rank + "\0")
                    && isOfThisUser(pid)) {
                OtherProcess process = new OtherProcess(pid);
                RankProcess found = new RankProcess(
                        librariesOf(pid),
                        process.environment(),
                        process.directory().toString());
                for (String library : found.libraries) {
                    if (LibraryNames.isLibpmix(library)) {
                        return Optional.of(found);
                    }
                }
                newest = newest == null ? found : newest;
            }
        }
        return Optional.ofNullable(newest);
    }

    /**
     * A daemon of root sees every process, and must not load a file that another user has chosen. The owner of the folder in
     * /proc would not do, since that is root for a setuid program.
     */
    private static boolean isOfThisUser(int pid) {
        return ProcessTable.labelled("/proc/" + pid + "/status", "Uid:")
                .equals(ProcessTable.labelled("/proc/self/status", "Uid:"));
    }

    /** Ids are given out in a ring, and the last word of /proc/loadavg is the newest. */
    private static int[] newestFirst() {
        String[] names = new File("/proc").list();
        String load = ProcessTable.read("/proc/loadavg").toLatin1().strip();
        int last = number(load.substring(load.lastIndexOf(' ') + 1));
        int[] ages = new int[names == null ? 0 : names.length];
        int count = 0;
        for (int i = 0; names != null && i < names.length; i++) {
            int pid = number(names[i]);
            if (pid > 0) {
                ages[count++] = (last - pid) & Integer.MAX_VALUE;
            }
        }
        int[] pids = Arrays.copyOf(ages, count);
        Arrays.sort(pids);
        for (int i = 0; i < count; i++) {
            pids[i] = (last - pids[i]) & Integer.MAX_VALUE;
        }
        return pids;
    }

    private static int number(String text) {
        return !text.isEmpty() && Character.isDigit(text.charAt(0)) ? Integer.parseInt(text) : 0;
    }

    private static List<String> librariesOf(int pid) {
        List<String> libraries = new ArrayList<>();
        for (String library :
                librariesIn(ProcessTable.read("/proc/" + pid + "/maps").toString())) {
            if (!LibraryNames.isLibpmix(library) || isSameHere(pid, library)) {
                libraries.add(library);
            }
        }
        return libraries;
    }

    /** Returns the shared libraries of a memory map, but for those that have been replaced since. */
    static Set<String> librariesIn(String map) {
        Set<String> libraries = new LinkedHashSet<>();
        for (String line : map.split("\n", -1)) {
            int path = line.indexOf('/');
            if (path >= 0 && line.indexOf(".so", line.lastIndexOf('/')) >= 0 && !line.endsWith(" (deleted)")) {
                libraries.add(line.substring(path));
            }
        }
        return libraries;
    }

    /** A rank in a container has files of its own under the same names. */
    private static boolean isSameHere(int pid, String file) {
        try {
            return Files.isSameFile(Path.of("/proc/" + pid + "/root" + file), Path.of(file));
        } catch (IOException | InvalidPathException e) {
            return false;
        }
    }
}
