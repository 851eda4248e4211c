package dev.muster.runtime;

import dev.muster.compress.Compress;
import dev.muster.core.Parameter;
import dev.muster.dialect.Dialect;
import dev.muster.errmgr.Errmgr;
import dev.muster.ess.Ess;
import dev.muster.filem.Filem;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.hook.Hook;
import dev.muster.iof.Iof;
import dev.muster.mca.Framework;
import dev.muster.odls.Odls;
import dev.muster.oob.Oob;
import dev.muster.plm.Plm;
import dev.muster.pmi.Pmi;
import dev.muster.ras.Ras;
import dev.muster.rmaps.Rmaps;
import dev.muster.rmcast.Rmcast;
import dev.muster.rmcast.shared.Chaining;
import dev.muster.routed.Routed;
import dev.muster.runtime.placement.Planner;
import dev.muster.sensor.Sensor;
import dev.muster.sstore.Sstore;
import dev.muster.stacks.Stacks;
import dev.muster.topology.TopologySource;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The frameworks that the runtime uses, and the parameters that are its own. */
public final class Frameworks {
    public static final Parameter<Duration> FENCE_WARNING = Parameter.seconds(
            "pmi_base_fence_warning", 10, "Seconds after which a fence that waits says for whom; 0 is never");
    /** The value is 0 for the job's slots, and -1 for no limit, as in PMI-1. */
    public static final Parameter<Integer> UNIVERSE_SIZE = Parameter.of(
            "pmi_base_universe_size",
            "slots",
            "a positive number, 'slots' or 'infinite'",
            "What MPI_UNIVERSE_SIZE is; it does not limit what a job may spawn",
            Frameworks::universeSize);

    public static final Parameter<Boolean> NOTIFY = Parameter.flag(
            "errmgr_base_notify",
            false,
            "Whether the survivors are told of a lost rank: by an event in PMIx, and by SIGUSR1 in PMI-1 and PMI-2");
    public static final Parameter<Duration> REJOIN_WAIT = Parameter.seconds(
            "errmgr_base_rejoin_wait",
            5,
            "Seconds for which a restart under --nnodes waits for a lost host that the job can do without");
    public static final Parameter<Integer> RANK_FAILURE_STATUS = Parameter.integer(
            "errmgr_base_rank_failure_status",
            0,
            0,
            255,
            "The exit status of a job that a failed rank ends; 0 for the rank's own");
    /** Scripts pick 3 to 9 and round numbers, and shells from 10 up and 63 down. Muster's own limit is at least 48. */
    public static final Parameter<Integer> PMI_DESCRIPTOR = Parameter.integer(
            "pmi_base_descriptor",
            41,
            3,
            47,
            "The descriptor that PMI_FD names, under the built-in odls; 3 is open as well");

    public static final Parameter<Boolean> PMI_PORT = Parameter.flag(
            "pmi_base_port", false, "Whether ranks get a loopback port in place of PMI_FD, as with --pmi-port");
    public static final Parameter<Integer> LINE_WAIT_MS = Parameter.integer(
            "iof_base_line_wait_ms",
            150,
            1,
            3_600_000,
            "Milliseconds that a partial line waits for its end before it is written");

    public static final Parameter<Integer> INPUT_LIMIT = Parameter.integer(
            "iof_base_input_limit",
            256 << 20,
            0,
            Integer.MAX_VALUE,
            "Bytes of piped standard input that are kept for restarted ranks");

    public static final Parameter<Duration> LAUNCH_TIMEOUT =
            Parameter.seconds("plm_base_timeout", 30, "Seconds that a host gets to start its daemon; 0 is no limit");

    public static final Parameter<String> PREFIX =
            folder("plm_base_prefix", "Muster's folder on the other hosts, as with --prefix; empty is the head's path");
    public static final Parameter<Boolean> PRELOAD = Parameter.flag(
            "plm_base_preload", false, "Whether Muster is sent to hosts that lack it, as with --preload-muster");
    public static final Parameter<String> PRELOAD_DIR = folder(
            "plm_base_preload_dir",
            "Where hosts keep the copies that they are sent; empty is ~/.cache/muster, or else under TMPDIR");

    private static final List<String> SIGNALS = List.of("USR1", "USR2", "URG", "ALRM", "WINCH");
    public static final Parameter<String> CHECKPOINT_SIGNAL = Parameter.of(
            "sstore_base_signal",
            "USR1",
            "one of " + String.join(", ", SIGNALS),
            "The signal that asks ranks to save",
            Frameworks::signalName);
    public static final Parameter<Duration> ANSWER_TIMEOUT = Parameter.seconds(
            "sstore_base_answer_timeout", 60, "Seconds that a rank gets to save after the signal; 0 is no limit");
    public static final Parameter<Integer> PENDING_SAVES = Parameter.integer(
            "sstore_base_pending", 16, 1, 100_000, "How many saves may wait to be stored, or for other ranks");
    public static final Parameter<Integer> SETTLE_MS = Parameter.integer(
            "sstore_base_settle_ms",
            500,
            1,
            3_600_000,
            "Milliseconds for which ranks must outlive a restart file that they closed, and the pause that ends a set");

    public static final Parameter<Duration> LINGER = Parameter.seconds(
            "odls_base_linger", 1, "Seconds that the ranks' children get to finish once all ranks have exited");

    public static final Parameter<Duration> PROLOG_TIMEOUT = Parameter.seconds(
            "hook_base_prolog_timeout",
            300,
            "Seconds that each prolog gets, and each step for a node's ranks; 0 is no limit");
    public static final Parameter<Duration> EPILOG_TIMEOUT =
            Parameter.seconds("hook_base_epilog_timeout", 120, "Seconds that each epilog gets; 0 is no limit");
    public static final Parameter<String> REQUIRED_HOOKS = Parameter.of(
            "hook_base_required",
            "",
            "names of hooks with commas between them",
            "The hooks without which no job runs, whatever else is selected",
            Frameworks::withoutExclusion);
    public static final Parameter<String> ENV_FOR = Parameter.of(
            "hook_base_env_for",
            "",
            "names such as torch and jax, with commas between them",
            "The hooks that give the ranks a library's variables, as with --env-for",
            Frameworks::withoutExclusion);

    public static final Parameter<Duration> TOPOLOGY_TIMEOUT = Parameter.seconds(
            "topology_base_timeout", 60, "Seconds that a host gets to read its full topology; 0 is no limit");

    public static final Parameter<Integer> STACK_SAMPLES = Parameter.integer(
            "stacks_base_samples", 3, 1, 100, "How often each rank's stack is taken, to see whether it moves");

    public static final Parameter<Integer> STACK_INTERVAL_MS = Parameter.integer(
            "stacks_base_interval_ms", 250, 0, 60_000, "Milliseconds between two samples of a rank's stack");

    public static final Parameter<Duration> STACK_TIMEOUT = Parameter.of(
            "stacks_base_timeout",
            "10",
            "a number of seconds above 0 and up to 3600",
            "Seconds that a tool gets for one sample of one rank",
            Frameworks::upToAnHour);

    public static final Parameter<Boolean> PRINT_STACKS = Parameter.flag(
            "stacks_base_print",
            true,
            "Whether --timeout and --stall-timeout print the ranks' stacks before they end them");

    public static final Framework<Ras> RAS = new Framework<>(Ras.FRAMEWORK, Ras.class, Planner.hostParameters());
    public static final Framework<Rmaps> RMAPS = new Framework<>(Rmaps.FRAMEWORK, Rmaps.class, Planner.parameters());
    public static final Framework<Plm> PLM =
            new Framework<>(Plm.FRAMEWORK, Plm.class, List.of(LAUNCH_TIMEOUT, PREFIX, PRELOAD, PRELOAD_DIR));
    public static final Framework<Odls> ODLS =
            new Framework<>(Odls.FRAMEWORK, Odls.class, List.of(LINGER, Filem.PRELOAD_DIR));
    public static final Framework<Oob> OOB = new Framework<>(Oob.FRAMEWORK, Oob.class, List.of());
    public static final Framework<Routed> ROUTED = new Framework<>(Routed.FRAMEWORK, Routed.class, List.of());
    public static final Framework<Grpcomm> GRPCOMM = new Framework<>(Grpcomm.FRAMEWORK, Grpcomm.class, List.of());
    public static final Framework<Pmi> PMI =
            new Framework<>(Pmi.FRAMEWORK, Pmi.class, List.of(FENCE_WARNING, PMI_DESCRIPTOR, PMI_PORT, UNIVERSE_SIZE));
    public static final Framework<Iof> IOF =
            new Framework<>(Iof.FRAMEWORK, Iof.class, List.of(LINE_WAIT_MS, INPUT_LIMIT));
    public static final Framework<Errmgr> ERRMGR =
            new Framework<>(Errmgr.FRAMEWORK, Errmgr.class, List.of(NOTIFY, REJOIN_WAIT, RANK_FAILURE_STATUS));

    public static final Framework<Hook> HOOK = new Framework<>(
            Hook.FRAMEWORK, Hook.class, List.of(PROLOG_TIMEOUT, EPILOG_TIMEOUT, REQUIRED_HOOKS, ENV_FOR));

    public static final Framework<Sensor> SENSOR = new Framework<>(Sensor.FRAMEWORK, Sensor.class, List.of());

    /** Only Java ranks open it. It is here so that its parameters are checked and listed. */
    public static final Framework<Ess> ESS = new Framework<>(Ess.FRAMEWORK, Ess.class, List.of(Ess.JOIN_TIMEOUT));

    public static final Framework<Rmcast> RMCAST = new Framework<>(Rmcast.FRAMEWORK, Rmcast.class, Chaining.PARAMETERS);

    public static final Framework<Sstore> SSTORE = new Framework<>(
            Sstore.FRAMEWORK,
            Sstore.class,
            List.of(Sstore.KEEP, CHECKPOINT_SIGNAL, ANSWER_TIMEOUT, PENDING_SAVES, SETTLE_MS));
    public static final Framework<Compress> COMPRESS = new Framework<>(Compress.FRAMEWORK, Compress.class, List.of());

    public static final Framework<Filem> FILEM = new Framework<>(Filem.FRAMEWORK, Filem.class, List.of());

    public static final Framework<TopologySource> TOPOLOGY =
            new Framework<>(TopologySource.FRAMEWORK, TopologySource.class, List.of(TOPOLOGY_TIMEOUT));

    public static final Framework<Stacks> STACKS = new Framework<>(
            Stacks.FRAMEWORK, Stacks.class, List.of(STACK_SAMPLES, STACK_INTERVAL_MS, STACK_TIMEOUT, PRINT_STACKS));

    /** Only the command line opens it. */
    public static final Framework<Dialect> DIALECT = new Framework<>(Dialect.FRAMEWORK, Dialect.class, List.of());

    public static final List<Framework<?>> ALL = List.of(
            RAS, RMAPS, PLM, ODLS, OOB, ROUTED, GRPCOMM, PMI, IOF, SENSOR, ERRMGR, ESS, RMCAST, SSTORE, COMPRESS, FILEM,
            HOOK, TOPOLOGY, STACKS, DIALECT);

    private Frameworks() {}

    private static Parameter<String> folder(String name, String help) {
        return Parameter.of(name, "", "a path that starts with '/'", help, text -> {
            if (!text.isEmpty() && !text.startsWith("/")) {
                throw new IllegalArgumentException(text);
            }
            return text;
        });
    }

    private static int universeSize(String text) {
        if (text.equalsIgnoreCase("slots")) {
            return 0;
        } else if (text.equalsIgnoreCase("infinite")) {
            return -1;
        }
        int size = Integer.parseInt(text);
        if (size < 1) {
            throw new IllegalArgumentException(text);
        }
        return size;
    }

    private static Duration upToAnHour(String text) {
        BigDecimal seconds = new BigDecimal(text.strip());
        if (seconds.signum() <= 0 || seconds.doubleValue() > 3600) {
            throw new IllegalArgumentException(text);
        }
        return Duration.ofMillis((long) Math.ceil(seconds.doubleValue() * 1000));
    }

    private static String withoutExclusion(String text) {
        if (text.contains("^")) {
            throw new IllegalArgumentException(text);
        }
        return text;
    }

    private static String signalName(String text) {
        String name = text.strip().toUpperCase(Locale.ROOT);
        name = name.startsWith("SIG") ? name.substring("SIG".length()) : name;
        if (!SIGNALS.contains(name)) {
            throw new IllegalArgumentException(text);
        }
        return name;
    }
}
