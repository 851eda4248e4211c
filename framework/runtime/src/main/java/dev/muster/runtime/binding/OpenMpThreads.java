package dev.muster.runtime.binding;

import dev.muster.core.Environment;
import java.util.Optional;

/** Compares the threads that a rank's variables ask of OpenMP with the CPUs that it is bound to. */
public final class OpenMpThreads {
    public static final String VARIABLE = "OMP_NUM_THREADS";

    private OpenMpThreads() {}

    /** Returns the warning for a rank that is bound to that many hardware threads, if it has more threads than those. */
    public static Optional<String> warning(int rank, Environment variables, int cpus) {
        String value = variables.text(VARIABLE).orElse("").strip();
        long threads = Math.min(threads(value, levels(variables)), number(variables, "OMP_THREAD_LIMIT"));
        if (cpus == 0 || threads <= cpus) {
            return Optional.empty();
        }
        return Optional.of(VARIABLE + "=" + value + " makes " + threads + " threads share the "
                + (cpus == 1 ? "one CPU" : cpus + " CPUs") + " that rank " + rank + " is bound to\n"
                + "Give each rank more with --map-by slot:PE=" + threads + ", use --bind-to none, or lower " + VARIABLE
                + ".");
    }

    /** A list has an entry for each level of nesting. OpenMP itself complains of a value that is no such list. */
    private static long threads(String value, int levels) {
        String[] entries = value.split(",", -1);
        long threads = 1;
        int left = levels;
        for (int level = 0; level < entries.length; level++) {
            if (!entries[level].strip().matches("0*[1-9][0-9]{0,8}")) {
                return 0;
            }
            int count = Integer.parseInt(entries[level].strip());
            // A team of one thread is no active level.
            if (count > 1 && left-- > 0) {
                threads = Math.min(threads * count, Integer.MAX_VALUE);
            }
        }
        return threads;
    }

    private static int levels(Environment variables) {
        int most = number(variables, "OMP_MAX_ACTIVE_LEVELS");
        boolean flat = variables.text("OMP_NESTED").orElse("").strip().equalsIgnoreCase("false");
        return flat && most == Integer.MAX_VALUE ? 1 : most;
    }

    private static int number(Environment variables, String name) {
        String text = variables.text(name).orElse("").strip();
        return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : Integer.MAX_VALUE;
    }
}
