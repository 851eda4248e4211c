package dev.muster.pmi;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import java.util.List;
import java.util.Map;

/** What MPI libraries expect of a launcher, whichever protocol they speak. A protocol for other runtimes needs none of it. */
public final class MpiConventions {
    /** The key under which MPICH looks for the task map. */
    public static final String PROCESS_MAPPING = "PMI_process_mapping";

    /** The longest key of PMI-1 and PMI-2. */
    public static final int MAX_KEY_BYTES = 64;

    /** The longest value of PMI-1 and PMI-2. */
    public static final int MAX_VALUE_BYTES = 1024;

    /** The variable that says whether Open MPI gives up the CPU while it waits. */
    public static final String YIELD_WHEN_IDLE = "OMPI_MCA_mpi_yield_when_idle";

    private MpiConventions() {}

    /** Whether a rank's variables switch yielding off. Besides 0, Open MPI takes false, no and disabled for that. */
    public static boolean refusesYielding(Environment environment) {
        return "0fFnNdD".indexOf(environment.text(YIELD_WHEN_IDLE).orElse("1").charAt(0)) >= 0;
    }

    /**
     * Sets {@code PMI_FD}, and the variables that make an MPI look for its launcher. One that finds none runs each rank as a
     * job of its own. With these it fails instead, when its own protocol is switched off.
     */
    public static void setVariables(Environment environment) {
        environment.set("PMI_FD", 3);
        // MPICH 5 refuses to choose when it sees the variables of both PMI and PMIx.
        environment.setIfAbsent("MPIR_CVAR_PMI_VERSION", "1");
        // Open MPI 4 otherwise looks for PMIx only under the launchers that it knows.
        environment.setIfAbsent("OMPI_MCA_schizo", "ompi");
        // libpmix otherwise passes on each of Open MPI 5's help texts once in its life, whichever rank or job sends it.
        environment.setIfAbsent("OMPI_MCA_opal_base_help_aggregate", "0");
    }

    /** Whether a {@linkplain PmiSession#adopt greeting} is PMI's {@code cmd=init}, and asks for this version. */
    public static boolean asksForVersion(String greeting, int version) {
        List<String> fields = List.of(greeting.replace('\t', ' ').split(" ", -1));
        return fields.contains("cmd=init") && fields.contains("pmi_version=" + version);
    }

    /** Returns what a space holds before any put: the {@link #PROCESS_MAPPING}, unless it is too long for a value. */
    public static Map<String, String> initialValues(TaskMap map) {
        String mapping = ProcessMapping.of(map, MAX_VALUE_BYTES);
        return mapping == null ? Map.of() : Map.of(PROCESS_MAPPING, mapping);
    }

    /**
     * Returns the value of {@link #PROCESS_MAPPING} for a client's buffer of that size, with every round of the placement
     * if they fit. Otherwise it is one round that repeats, or else empty, which means unknown.
     */
    public static String processMapping(TaskMap map, int maxBytes) {
        String mapping = ProcessMapping.of(map, maxBytes);
        return mapping == null ? "" : mapping;
    }

    /** Whether the {@link #processMapping} has every round. */
    public static boolean fitsEveryRound(TaskMap map, int maxBytes) {
        return ProcessMapping.whole(map, maxBytes) != null;
    }

    /** Refuses a key or value, of one character per byte, that would not fit another rank's buffer. */
    public static void checkLengths(String key, String value) {
        if (key.length() > MAX_KEY_BYTES || value.length() > MAX_VALUE_BYTES) {
            throw new Refusal(
                    "a rank put a PMI key of " + key.length() + " bytes with a value of " + value.length() + " bytes",
                    "The limits are " + MAX_KEY_BYTES + " and " + MAX_VALUE_BYTES + " bytes.");
        }
    }

    /** Puts a rank's key and value into the space, or {@linkplain #checkLengths refuses} them. */
    public static void put(KeyValueSpace space, String key, String value) {
        checkLengths(key, value);
        space.put(key, value);
    }

    /** Returns the key for {@link OtherJobs#publish} at which PMI-1 and PMI-2 keep a service's port, as its plain bytes. */
    public static String serviceKey(String service) {
        return "pmi " + service;
    }

    /**
     * Returns the space's name, to tell a rank. The shared memory that MPICH 5 names after it is removed when the job ends,
     * since a rank that is killed leaves it behind.
     *
     * @param initCount how often this process has asked for the name, from 1
     */
    public static String nameForRank(KeyValueSpace space, int initCount) {
        space.attachment(MpichFiles.class, () -> new MpichFiles(space.host(), space.name()))
                .removeAtEnd(initCount);
        return space.name();
    }
}
