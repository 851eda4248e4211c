package dev.muster.dialect.hydra;

import dev.muster.dialect.LauncherFiles;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import dev.muster.dialect.mpiexec.Bootstrap;
import dev.muster.dialect.mpiexec.ConfigFile;
import dev.muster.dialect.mpiexec.LaunchRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How the daemons start, and all that steers the launcher itself. */
final class HydraLaunch {
    private static final String CONFIG_OPTION = "-configfile";
    private static final String CONFIG_VARIABLE = "HYDRA_CONFIG_FILE";
    private static final String CONFIG_NAME = "mpiexec.hydra.conf";

    private HydraLaunch() {}

    /** No rule takes all of {@code HYDRA_*}, since other programs of that name have such variables. */
    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>(LaunchRules.options());
        rules.addAll(new Bootstrap(
                        List.of("HYDRA_LAUNCHER", "HYDRA_BOOTSTRAP"),
                        List.of("HYDRA_LAUNCHER_EXEC", "HYDRA_BOOTSTRAP_EXEC"),
                        // Kubeflow's operator sets the second.
                        List.of("HYDRA_LAUNCHER_EXTRA_ARGS", "HYDRA_LAUNCH_EXTRA_ARGS"))
                .rules());
        rules.addAll(List.of(
                ConfigFile.PLAIN.rule(CONFIG_OPTION),
                Rule.option("-pmi-port").means("--pmi-port"),
                Rule.option("-hybrid-hosts")
                        .accepted("A host that lacks Muster at the same path fails the launch, and is named."),
                Rule.option("-memory-alloc-kinds").takes("KINDS").means("--mca pmi_pmi1_memory_alloc_kinds {KINDS}"),
                Rule.option("-pmi_args")
                        .refused("Only Hydra's own singleton start uses it. Start the program with muster run."),
                Rule.variable(CONFIG_VARIABLE)
                        .takes("FILE")
                        .honoured("As -configfile, if the file exists.", HydraLaunch::readNamedFile),
                Rule.variable("HYDRA_IFACE").takes("NAME").means("--mca oob_tcp_if_include {NAME}"),
                Rule.variable("HYDRA_DEBUG").asSwitch().means(LaunchRules.VERBOSE),
                Rule.variable(
                                "HYDRA_LAUNCHER_SSH_LIMIT",
                                "HYDRA_LAUNCHER_SSH_LIMIT_TIME",
                                "HYDRA_LAUNCHER_SSH_ENABLE_WARNINGS")
                        .accepted("Muster logs in to each host once."),
                Rule.variable("HYDRA_LAUNCHER_AUTOFORK").accepted("The head always starts its own host's ranks."),
                Rule.variable("HYDRA_PROXY_RETRY_COUNT")
                        .accepted("A daemon tries all of its parent's addresses, until oob_tcp_connect_timeout."),
                Rule.variable("HYDRA_HOSTNAME_PROPAGATION").accepted("Each rank finds its host's name by itself."),
                Rule.variable("HYDRA_DEMUX").accepted("Muster always waits in epoll."),
                Rule.variable("HYDRA_USE_DDD", "HYDRA_USE_STRACE", "HYDRA_USE_VALGRIND")
                        .asSwitch()
                        .refused("It debugs Hydra's proxies. For Muster's daemons, use " + LaunchRules.VERBOSE + "."),
                Rule.variable("HYDRA_LAUNCHER_*", "HYDRA_BOOTSTRAP_*")
                        .onlyInDialect()
                        .refused("'muster info plm' lists what steers the start of daemons."),
                LaunchRules.timeout("MPIEXEC_TIMEOUT"),
                LaunchRules.portRange(
                        "MPIEXEC_PORT_RANGE",
                        "MPIEXEC_PORTRANGE",
                        "MPICH_PORT_RANGE",
                        "MPICH_PORTRANGE",
                        "MPICH_CH3_PORT_RANGE",
                        "MPIR_CVAR_PORT_RANGE",
                        "MPIR_CVAR_PORTRANGE",
                        "MPIR_CVAR_CH3_PORT_RANGE",
                        "MPIR_PARAM_PORT_RANGE",
                        "MPIR_PARAM_PORTRANGE",
                        "MPIR_PARAM_CH3_PORT_RANGE")));
        return rules;
    }

    private static void readNamedFile(Use use, Request request) {
        Optional<String> file = LauncherFiles.existing(request, use.text());
        if (file.isPresent() && request.uses(CONFIG_OPTION).isEmpty()) {
            boolean _ = ConfigFile.PLAIN.read(file.get(), request);
        }
    }

    /** Hydra reads one file: that of the option, of the variable, of the user or of its installation. */
    static void readFiles(Request request) {
        Optional<String> named = request.environment().text(CONFIG_VARIABLE);
        if (!request.uses(CONFIG_OPTION).isEmpty()
                || (named.isPresent()
                        && LauncherFiles.existing(request, named.get()).isPresent())) {
            return;
        }
        Optional<String> file = LauncherFiles.under(request, "HOME", "." + CONFIG_NAME);
        if (file.isEmpty()) {
            file = LauncherFiles.installed(request, "hydra_pmi_proxy", CONFIG_NAME, "/etc/" + CONFIG_NAME);
        }
        if (file.isPresent()) {
            boolean _ = ConfigFile.PLAIN.read(file.get(), request);
        }
    }

    /** Hydra also has the library's TCP module use the interface. */
    static void complete(Request request) {
        List<Use> interfaces = new ArrayList<>(request.uses("HYDRA_IFACE"));
        interfaces.addAll(request.uses("-iface"));
        if (!interfaces.isEmpty()) {
            request.add(
                    "--genv",
                    "MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE",
                    interfaces.getLast().text());
        }
    }

    /** Tools look for the first three words, and for the lines below. */
    static String version(String musterVersion) {
        return "HYDRA build details: this is Muster " + musterVersion
                + ", which takes the command line of MPICH's Hydra\n"
                + "    Version:             4.0 (the oldest whose command line it takes)\n"
                + "    Launchers available: ssh rsh fork slurm lsf sge pbs\n";
    }
}
