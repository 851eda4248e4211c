package dev.muster.pmi.pmix.loader;

import dev.muster.pmi.pmix.abi.PmixVersion;
import java.io.File;
import java.io.IOException;
import java.util.Optional;

/** What the name of a file says about the libpmix in it. */
public final class LibraryNames {
    static final String SONAME = "libpmix.so.2";

    /** An Open MPI 4 that was built with its own PMIx has all of libpmix 3 in this plug-in. */
    static final String IN_OPEN_MPI = "mca_pmix_pmix3x.so";

    /** Each series, newest first, with the first that libtool put after {@link #SONAME}: age, revision, major, minor. */
    private static final int[][] SERIES = {
        {23, 0, 6, 1}, {18, 0, 6, 0}, {13, 0, 5, 0}, {6, 0, 4, 2}, {5, 0, 4, 1}, {3, 0, 4, 0}, {2, 30, 3, 2}
    };

    private LibraryNames() {}

    /** Python's wheels add a hash to the name, as in {@code libpmix-1a2b3c4d.so.2.13.8}. */
    static boolean isLibpmix(String path) {
        String name = new File(path).getName();
        return name.equals(IN_OPEN_MPI)
                || name.startsWith("libpmix.so")
                || (name.startsWith("libpmix-") && name.contains(".so"));
    }

    /** Returns the first version of the file's series, if the name that its links lead to tells. It reads no file. */
    public static Optional<PmixVersion> seriesOf(String path) {
        if (!path.contains("/")) {
            return Optional.empty();
        }
        String name;
        try {
            name = new File(path).getCanonicalFile().getName();
        } catch (IOException e) {
            return Optional.empty();
        }
        if (name.equals(IN_OPEN_MPI)) {
            return Optional.of(PmixVersion.OLDEST);
        }
        PmixVersion numbers =
                name.startsWith(SONAME + ".") ? PmixVersion.in(name).orElse(null) : null;
        for (int[] series : SERIES) {
            if (numbers != null && !numbers.isBefore(new PmixVersion(2, series[0], series[1]))) {
                return Optional.of(new PmixVersion(series[2], series[3], 0));
            }
        }
        return Optional.empty();
    }
}
