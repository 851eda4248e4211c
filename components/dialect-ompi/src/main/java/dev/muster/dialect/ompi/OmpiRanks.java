package dev.muster.dialect.ompi;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What the ranks run with, and which signals reach them. */
final class OmpiRanks {
    private static final String DELIMITER = "OMPI_MCA_mca_base_env_list_delimiter";
    private static final String CHILDREN_ONLY = "OMPI_MCA_odls_base_signal_direct_children_only";
    private static final String SIGNALS_OF_4 = "ABRT,ALRM";
    private static final String SIGNALS_OF_5 = SIGNALS_OF_4 + ",URG,XCPU,VTALRM,PROF,PWR";

    /** The two paths stand in for the prefix that Open MPI gives its daemons. */
    private static final String SENT = "OMPI_*,PMIX_*,MUSTER_*,PATH,LD_LIBRARY_PATH";

    private OmpiRanks() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("-x").takes("NAME[=VALUE]").honoured("--env NAME VALUE", OmpiRanks::pass),
                Rule.option("--set-env").takes("NAME=VALUE").means("-x {NAME=VALUE}"),
                Rule.option("--prepend-env", "--append-env")
                        .takes("NAME[:]", "VALUE")
                        .honoured("-x NAME=VALUE, joined with your own value", OmpiRanks::extend),
                Rule.option("--unset-env").takes("NAME").honoured("--unset-env NAME", OmpiRanks::unset),
                Rule.option("--fwd-environment")
                        .mayTake("SWITCH", "(?i)true|false|[01]")
                        .honoured("--genvlist '*'", OmpiRanks::forwardAll),
                Rule.variable("PRTE_MCA_prte_fwd_environment").asSwitch().means("--genvlist *"),
                Rule.variable("OMPI_MCA_mca_base_env_list")
                        .takes("LIST")
                        .honoured("--genv for each item", OmpiRanks::passList),
                Rule.variable(DELIMITER).honouredLater("It separates the items of mca_base_env_list."),
                Rule.option("-wdir", "-wd").takes("FOLDER").means("--wdir {FOLDER}"),
                Rule.option("--path").takes("FOLDERS").honoured("--env PATH FOLDERS:$PATH", OmpiRanks::searchFirst),
                Rule.option("-s", "--preload-binary").means("--preload-binary"),
                Rule.option("--preload-files").takes("FILES").means("--preload-files {FILES}"),
                Rule.option("--set-cwd-to-session-dir")
                        .refused("Name a folder with --wdir. With --preload-files, the ranks start in a private one."),
                Rule.variable(
                                "OMPI_MCA_filem_raw_flatten_directory_trees",
                                "PRTE_MCA_filem_raw_flatten_directory_trees")
                        .accepted("A preloaded file always lands under the last part of its name."),
                Rule.option("--index-argv-by-rank")
                        .refused("Have the program read MUSTER_RANK, since its name stays as it is."),
                Rule.variable("OMPI_MCA_opal_set_max_sys_limits").accepted("The MPI library raises its own limits."),
                Rule.variable("PRTE_MCA_prte_set_max_sys_limits")
                        .refused("Raise the limits with ulimit before the run."),
                Rule.option("--stdin").takes("RANK").means("--stdin {RANK}"),
                Rule.option("--forward-signals")
                        .takes("SIGNALS")
                        .honoured("--forward-signals SIGNALS", OmpiRanks::forward),
                Rule.variable(
                                "OMPI_MCA_ess_base_forward_signals",
                                "OMPI_MCA_ess_hnp_forward_signals",
                                "PRTE_MCA_ess_base_forward_signals")
                        .takes("SIGNALS")
                        .honoured("--forward-signals SIGNALS", OmpiRanks::forward),
                Rule.variable(CHILDREN_ONLY, "PRTE_MCA_odls_base_signal_direct_children_only")
                        .asSwitch()
                        .honouredLater("SIGUSR1 and SIGUSR2 reach the ranks and not their children."),
                Rule.variable("OMPI_MCA_odls_base_sigkill_timeout", "PRTE_MCA_odls_base_sigkill_timeout")
                        .takes("SECONDS")
                        .means("--grace {SECONDS}"));
    }

    static void complete(Request request) {
        boolean version5 = OmpiDialect.isVersion5(request);
        if (version5 && request.programCount() > 1) {
            for (Use use : request.uses("-x")) {
                if (use.program() == 0) {
                    give("--genv", use.values().getFirst(), request.onBehalfOf(use));
                }
            }
        }
        // A resource manager hands Open MPI's daemons the whole environment.
        boolean managed = false;
        for (String variable : List.of("SLURM_JOB_ID", "SLURM_JOBID", "PBS_JOBID", "LSB_JOBID", "PE_HOSTFILE")) {
            managed |= request.environment().text(variable).isPresent();
        }
        if (!managed) {
            request.add("--genvlist", SENT);
        }
        request.add("--rank-env", "OMPI_UNIVERSE_SIZE={universe}");
        if (!version5) {
            request.add("--rank-env", "OMPI_MCA_orte_num_nodes={nodes}");
        }
        request.add("--forward-signals", withUserSignals(version5 ? SIGNALS_OF_5 : SIGNALS_OF_4, request));
    }

    private static void pass(Use use, Request request) {
        if (!use.text().matches("(?s)|.*[=*].*") && request.environment().bytes(use.text()) == null) {
            request.warn("-x " + use.text() + " passes nothing on, since that variable is not set");
        }
        give("--env", use.values().getFirst(), request);
    }

    private static void passList(Use use, Request request) {
        String delimiter = request.variable(DELIMITER).map(Bytes::toLatin1).orElse(";");
        if (delimiter.length() != 1) {
            throw new Refusal("mca_base_env_list_delimiter is '" + delimiter + "'", "Give it one character.");
        }
        for (String item : use.values().getFirst().toLatin1().split(Pattern.quote(delimiter), -1)) {
            if (!item.isEmpty()) {
                give("--genv", Bytes.latin1(item), request);
            }
        }
    }

    /** The item is NAME=VALUE, a name, or the start of some names and a star. */
    private static void give(String option, Bytes item, Request request) {
        int equals = item.indexOf('=', 0);
        if (equals >= 0 || item.isEmpty()) {
            request.add(option, List.of(item.slice(0, Math.max(equals, 0)), item.slice(equals + 1)));
            return;
        }
        // This is shown only if nothing is added.
        request.explainNoEffect("No such variable is set.");
        String wanted = item.toLatin1();
        for (Bytes entry : request.environment().entries()) {
            if (entry.toLatin1()
                    .startsWith(wanted.endsWith("*") ? wanted.substring(0, wanted.length() - 1) : wanted + "=")) {
                give(option, entry, request);
            }
        }
    }

    private static void extend(Use use, Request request) {
        String form = use.values().getFirst().toLatin1();
        if (!form.matches("[^=]+\\[.]")) {
            throw new Refusal(
                    "'" + use.text() + "' lacks a separator", "Write it as in " + use.name() + " 'PATH[:]' /opt/bin.");
        }
        String name = form.substring(0, form.length() - "[:]".length());
        Bytes separator = Bytes.latin1(form.substring(form.length() - 2, form.length() - 1));
        Bytes value = use.values().getLast();
        Bytes old = valueOf(name, request);
        if (!old.isEmpty()) {
            value = Bytes.join(
                    use.name().equals("--prepend-env")
                            ? List.of(value, separator, old)
                            : List.of(old, separator, value));
        }
        request.add("-x", List.of(Bytes.latin1(name + "=").concat(value)));
    }

    /** Returns what an earlier option, or else the caller, has given the variable. */
    private static Bytes valueOf(String name, Request request) {
        Bytes value = request.environment().bytes(name);
        for (Use use : request.uses("-x")) {
            if (use.text().startsWith(name + "=")) {
                value = use.values().getFirst().slice(name.length() + 1);
            }
        }
        for (String given : request.values("-x")) {
            if (given.startsWith(name + "=")) {
                value = Bytes.utf8(given.substring(name.length() + 1));
            }
        }
        return value == null ? Bytes.EMPTY : value;
    }

    private static void searchFirst(Use use, Request request) {
        Bytes rest = valueOf("PATH", request);
        Bytes folders = use.values().getFirst();
        request.add(
                "--env",
                List.of(
                        Bytes.utf8("PATH"),
                        rest.isEmpty() ? folders : Bytes.join(List.of(folders, Bytes.utf8(":"), rest))));
    }

    private static void unset(Use use, Request request) {
        for (int program = 0; program < request.programCount(); program++) {
            if (use.program() == 0 || use.program() == program) {
                request.program(program).add("--unset-env", use.values());
            }
        }
    }

    private static void forwardAll(Use use, Request request) {
        request.add("--genvlist", use.values().isEmpty() || use.isOn() ? "*" : SENT);
    }

    private static void forward(Use use, Request request) {
        List<String> signals = new ArrayList<>(List.of(SIGNALS_OF_4));
        for (String item : use.text().toUpperCase(Locale.ROOT).split(",", -1)) {
            switch (item.strip()) {
                case "NONE" -> throw new Refusal("SIGUSR1 and SIGUSR2 always reach the ranks", "Drop the setting.");
                case "ALL" -> signals.set(0, SIGNALS_OF_5);
                // Muster stops and resumes the ranks anyway.
                case "SIGTSTP", "SIGCONT", "20", "18" -> {}
                default -> signals.add(item.strip());
            }
        }
        request.add("--forward-signals", withUserSignals(String.join(",", signals), request));
    }

    /** Unless they are listed, Muster sends these two to the ranks alone. */
    private static String withUserSignals(String others, Request request) {
        boolean childrenOnly = false;
        for (String name : List.of(CHILDREN_ONLY, "PRTE_MCA_odls_base_signal_direct_children_only")) {
            childrenOnly |= request.variable(name)
                    .map(Bytes::toString)
                    .orElse("")
                    .matches("(?i)[1-9][0-9]*|t(rue)?|y(es)?|enabled");
        }
        return childrenOnly ? others : "USR1,USR2," + others;
    }
}
