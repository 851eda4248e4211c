package dev.muster.pmi.pmix.abi;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The functions of libpmix that Muster calls, most of which it has from version 3.2. */
public final class Library {
    /** How the sentence of {@link #noteAsLoaded} starts. */
    public static final String LOADED = "The library is ";

    public static final Parameter<String> FILE = Parameter.text(
            "pmi_pmix_library",
            "libpmix.so.2",
            "The libpmix to load, 3.2 or newer: a path, or a name for the system's loader; unless it is given, the program's own comes first");

    public static final Parameter<Boolean> ISOLATE = Parameter.flag(
            "pmi_pmix_isolate",
            false,
            "Whether libpmix runs in a process of its own, so that a crash in it spares the daemon; on in a DVM");

    public static final Parameter<Boolean> AGGREGATE_HELP = Parameter.flag(
            "pmi_pmix_aggregate_help",
            true,
            "Whether a text that several ranks send through PMIx_Log is printed only once");

    public static final Parameter<String> PROCESS_SETS = Parameter.text(
            "pmi_pmix_psets",
            "",
            "The process set of each program, in their order, with commas between; an empty name puts a program in none");

    public static final int SUCCESS = 0;
    public static final int ERROR = -1;
    public static final int EXISTS = -11;
    public static final int TIMEOUT = -24;
    public static final int PARTIAL_SUCCESS = -52;
    public static final int UNREACHABLE = -25;
    public static final int BAD_PARAMETER = -27;
    public static final int NOT_FOUND = -46;
    public static final int NOT_SUPPORTED = -47;
    public static final int FAILED_TO_LAUNCH = -181;
    /** PMIX_ERR_PROC_TERM_WO_SYNC. */
    public static final int RANK_LOST = -200;
    /** Done already, so no callback follows. */
    public static final int OPERATION_SUCCEEDED = -157;

    private static final List<String> FUNCTIONS = List.of(
            "PMIx_server_init",
            "PMIx_server_finalize",
            "PMIx_server_register_nspace",
            "PMIx_server_deregister_nspace",
            "PMIx_server_register_client",
            "PMIx_server_deregister_client",
            "PMIx_server_setup_fork",
            "PMIx_server_dmodex_request",
            "PMIx_Error_string",
            "PMIx_Get_version",
            "PMIx_Notify_event",
            "PMIx_Data_pack",
            "PMIx_Data_unpack");

    /** Those that came with 4.0 or 4.2, and one of the hwloc that it uses. */
    private static final List<String> LATER_FUNCTIONS = List.of(
            "PMIx_server_generate_locality_string",
            "PMIx_Parse_cpuset_string",
            "PMIx_Cpuset_destruct",
            "PMIx_Compute_distances",
            "PMIx_Value_destruct",
            "PMIx_Data_array_destruct",
            "hwloc_bitmap_free");

    /** Says which file and version this process has loaded, if any. */
    private static volatile String loaded = "";

    private final String file;
    private final Map<String, Long> functions = new HashMap<>();

    private final PmixVersion version;

    /** Takes what {@code dlopen} has returned for the file. */
    public Library(String file, long handle) {
        this.file = file;
        try (Memory memory = new Memory()) {
            for (List<String> names : List.of(FUNCTIONS, LATER_FUNCTIONS)) {
                for (String name : names) {
                    long address = Libc.DLSYM.call(handle, memory.string(name));
                    if (address != 0) {
                        functions.put(name, address);
                    }
                }
            }
        }
        String text = has("PMIx_Get_version")
                ? Native.readString(call("PMIx_Get_version")).toString()
                : "";
        version = PmixVersion.in(text).orElse(new PmixVersion(0, 0, 0));
    }

    /** Returns a function without which it cannot serve. */
    public Optional<String> lacking() {
        for (String name : FUNCTIONS) {
            if (!has(name)) {
                return Optional.of(name);
            }
        }
        return Optional.empty();
    }

    boolean has(String function) {
        return functions.containsKey(function);
    }

    public PmixVersion version() {
        return version;
    }

    /** Says what this version cannot do, in words that follow its name. */
    public Optional<String> shortcomings() {
        if (version.isBefore(PmixVersion.V4_0)) {
            return Optional.of("has no groups, and so no MPI sessions, and leaves each rank to discover the hardware");
        }
        return version.isBefore(PmixVersion.V4_2)
                ? Optional.of("tells ranks no distances to devices")
                : Optional.empty();
    }

    public String file() {
        return file;
    }

    /** Has later reports of a crash give this library's path and version, and returns the sentence that does. */
    public String noteAsLoaded() {
        String sentence = LOADED + path() + ", OpenPMIx " + version + ".";
        loaded = "\n" + sentence;
        return sentence;
    }

    /** The loader may have found the file anywhere, so this looks for the mapping that holds its code. */
    private String path() {
        long code = requireNonNull(functions.get("PMIx_Get_version"));
        try {
            for (String line : Files.readAllLines(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)) {
                String[] range = line.split("[- ]", 3);
                if (line.contains("/")
                        && Long.parseUnsignedLong(range[0], 16) <= code
                        && code < Long.parseUnsignedLong(range[1], 16)) {
                    return line.substring(line.indexOf('/'));
                }
            }
            return file;
        } catch (IOException e) {
            return file;
        }
    }

    /** {@code how} follows the word "crashed". */
    public static Refusal crashed(String file, String how) {
        String problem = "libpmix (" + file + ") crashed" + how + loaded;
        return new Refusal(
                problem,
                "Name another libpmix with --mca " + FILE.name() + " PATH."
                        + (problem.contains("PMIx 6.") ? " libpmix 6 cannot serve Open MPI 4.0." : ""));
    }

    /** Returns what to tell the user of a problem in serving PMIx. */
    public static Refusal explain(Throwable problem) {
        return problem instanceof Refusal refusal
                ? refusal
                : new Refusal("cannot serve PMIx: " + problem, "This is a fault in Muster: please report it.");
    }

    public long call(String function, long... arguments) {
        return Native.call(requireNonNull(functions.get(function), function), arguments);
    }

    /** Calls a function that returns a status, and refuses if it fails. */
    public void require(String function, long... arguments) {
        int status = (int) call(function, arguments);
        if (status != SUCCESS && status != OPERATION_SUCCEEDED) {
            throw new Refusal(
                    function + " of " + file + " failed: " + Native.readString(call("PMIx_Error_string", status)),
                    "Check any PMIX_MCA_ variables, or name another libpmix with --mca " + FILE.name() + " PATH.");
        }
    }
}
