package dev.muster.pmi.pmix.loader;

import dev.muster.core.Environment;
import dev.muster.pmi.pmix.abi.PmixVersion;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The files that may serve a job on this node, and what it takes to load one.
 *
 * @param files paths, or names for the system's loader, the best first
 * @param named whether the user has named the one file, so that no other will do
 * @param oldest the oldest version that the ranks can talk to
 * @param searched a line for each place that has none
 * @param mapped the libraries that a rank has loaded, among which are those that its libpmix needs
 * @param folders where else the ranks look for libraries
 * @param prefix where the first file's installation has been moved to, or an empty text
 */
public record LibraryCandidates(
        List<String> files,
        boolean named,
        PmixVersion oldest,
        List<String> searched,
        List<String> mapped,
        List<String> folders,
        String prefix) {

    private static final String PATH = "LD_LIBRARY_PATH";

    /** The one that will serve, unless it cannot be loaded. */
    public String first() {
        return files.getFirst();
    }

    /** Takes the variables and the working folder of a rank. */
    public static LibraryCandidates named(String file, Environment variables, String directory) {
        return new LibraryCandidates(
                List.of(file), true, PmixVersion.OLDEST, List.of(), List.of(), pathOf(variables, directory), "");
    }

    /** Takes a line to say if there is none. */
    static LibraryCandidates ofSystem(String note) {
        return new LibraryCandidates(
                List.of(LibraryNames.SONAME), false, PmixVersion.OLDEST, List.of(note), List.of(), List.of(), "");
    }

    /**
     * The rank's own comes first: it speaks the rank's version, and is the same on every node. The job's path follows the
     * rank's, since a container replaces that variable.
     */
    static LibraryCandidates of(RankProcess rank, Environment ofJob, PmixVersion oldest) {
        String path = rank.environment().text(PATH).orElse("") + ":"
                + ofJob.text(PATH).orElse("");
        return search(
                "the rank has loaded no libpmix that the daemon can see",
                rank.libraries(),
                rank.environment().copy().set(PATH, path),
                rank.directory(),
                oldest);
    }

    static LibraryCandidates search(
            String noneLoaded, List<String> mapped, Environment variables, String directory, PmixVersion oldest) {
        Set<String> files = new LinkedHashSet<>();
        Set<String> besideMpi = new LinkedHashSet<>();
        List<String> searched = new ArrayList<>();
        for (String library : mapped) {
            File file = new File(library);
            if (LibraryNames.isLibpmix(library)) {
                files.add(library);
            } else if (file.getName().startsWith("libmpi")) {
                besideMpi.add(file.getParent());
            }
        }
        String prefix = files.isEmpty() ? "" : prefixOf(files.iterator().next(), variables);
        if (files.isEmpty()) {
            searched.add(noneLoaded);
        }
        List<String> path = pathOf(variables, directory);
        look("beside the program's MPI", List.copyOf(besideMpi), files, searched);
        look("in the job's LD_LIBRARY_PATH", path, files, searched);
        Optional<String> conda = variables.text("CONDA_PREFIX");
        if (conda.isPresent()) {
            look("in the job's conda environment", List.of(conda.get() + "/lib"), files, searched);
        }
        files.add(LibraryNames.SONAME);
        return new LibraryCandidates(List.copyOf(files), false, oldest, searched, mapped, path, prefix);
    }

    private static void look(String where, List<String> folders, Set<String> files, List<String> searched) {
        boolean found = false;
        for (String folder : folders) {
            for (String name : List.of(LibraryNames.SONAME, "openmpi/" + LibraryNames.IN_OPEN_MPI)) {
                File file = new File(folder, name);
                if (file.exists()) {
                    files.add(Dependencies.realPath(file));
                    found = true;
                }
            }
        }
        if (!found) {
            searched.add("none is " + where + (folders.isEmpty() ? "" : " (" + String.join(":", folders) + ")"));
        }
    }

    /** A libpmix that has been moved, as that of HPC-X always is, finds its plug-ins only by a variable. */
    private static String prefixOf(String file, Environment variables) {
        List<String> names = file.endsWith(LibraryNames.IN_OPEN_MPI)
                ? List.of("PMIX_INSTALL_PREFIX", "OPAL_PREFIX")
                : List.of("PMIX_PREFIX", "PMIX_INSTALL_PREFIX");
        for (String name : names) {
            Optional<String> prefix = variables.text(name);
            if (prefix.isPresent()) {
                return prefix.get();
            }
        }
        return "";
    }

    /** An empty entry, which stands for the working folder, is mostly a slip in a script and is left out. */
    private static List<String> pathOf(Environment variables, String directory) {
        Set<String> folders = new LinkedHashSet<>();
        for (String folder : variables.text(PATH).orElse("").split(":", -1)) {
            if (folder.startsWith("/")) {
                folders.add(folder);
            } else if (!folder.isEmpty() && !directory.isEmpty()) {
                folders.add(directory + "/" + folder);
            }
        }
        return List.copyOf(folders);
    }
}
