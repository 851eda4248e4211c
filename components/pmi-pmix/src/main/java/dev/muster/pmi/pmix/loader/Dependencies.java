package dev.muster.pmi.pmix.loader;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the libraries that a libpmix needs, such as libevent and hwloc, where the ranks find them. The system's loader cannot,
 * since the daemon runs without the job's {@code LD_LIBRARY_PATH}.
 */
final class Dependencies {
    /** The parts of the C library work only with the one that this process has. */
    private static final List<String> OF_THE_C_LIBRARY = List.of(
            "ld-",
            "libc.",
            "libm.",
            "libdl.",
            "librt.",
            "libutil.",
            "libpthread.",
            "libresolv.",
            "libanl.",
            "libmvec.");

    private final List<String> mapped;
    private final List<String> folders;
    private final Predicate<String> isLoaded;
    private final Set<String> seen = new HashSet<>();
    private final List<String> files = new ArrayList<>();

    private Dependencies(List<String> mapped, List<String> folders, Predicate<String> isLoaded) {
        this.mapped = mapped;
        this.folders = folders;
        this.isLoaded = isLoaded;
    }

    /** Returns the paths of those that are among the mapped files or in the folders, each after those that it needs. */
    static List<String> of(String file, List<String> mapped, List<String> folders, Predicate<String> isLoaded) {
        Dependencies found = new Dependencies(mapped, folders, isLoaded);
        found.addNeedsOf(file);
        return found.files;
    }

    static String realPath(File file) {
        try {
            return file.getCanonicalPath();
        } catch (IOException e) {
            return file.getPath();
        }
    }

    private void addNeedsOf(String file) {
        for (String name : ElfFile.needs(file)) {
            String path = seen.add(name) && !isOfTheCLibrary(name) && !isLoaded.test(name) ? find(name) : null;
            if (path != null) {
                addNeedsOf(path);
                files.add(path);
            }
        }
    }

    /** A memory map has the names that links lead to, such as libhwloc.so.15.6.2 for libhwloc.so.15. */
    private @Nullable String find(String name) {
        for (String path : mapped) {
            if (path.endsWith("/" + name) || path.startsWith(name + ".", path.lastIndexOf('/') + 1)) {
                return path;
            }
        }
        for (String folder : folders) {
            if (new File(folder, name).exists()) {
                return folder + "/" + name;
            }
        }
        return null;
    }

    private static boolean isOfTheCLibrary(String name) {
        for (String start : OF_THE_C_LIBRARY) {
            if (name.startsWith(start)) {
                return true;
            }
        }
        return false;
    }
}
