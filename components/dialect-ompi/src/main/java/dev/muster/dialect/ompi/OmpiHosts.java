package dev.muster.dialect.ompi;

import dev.muster.core.HostList;
import dev.muster.core.Refusal;
import dev.muster.dialect.HostOptions;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How many ranks run, and which hosts and slots they may use. */
final class OmpiHosts {
    static final String OVERSUBSCRIBE = "rmaps_base_oversubscribe";

    private static final String NO_OVERSUBSCRIBE = "rmaps_base_no_oversubscribe";
    private static final String NO_DYNAMIC_ALLOCATION = "Get the allocation first, with salloc or sbatch.";

    private OmpiHosts() {}

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>(options());
        rules.addAll(variables());
        rules.addAll(OmpiMapping.rules());
        return rules;
    }

    /** Returns the names that a parameter has in Open MPI 4 and in PRRTE. */
    static String[] parameter(String... names) {
        List<String> variables = new ArrayList<>();
        for (String name : names) {
            variables.add("OMPI_MCA_" + name);
            variables.add("PRTE_MCA_" + name.replace("orte_", "prte_"));
        }
        return variables.toArray(new String[0]);
    }

    private static List<Rule> options() {
        return List.of(
                Rule.option("-n", "-np", "-c").takes("N").honoured("-n N; 0 fills the slots", OmpiHosts::takeCount),
                Rule.option("--host", "-H").takes("LIST").means("--host {LIST}"),
                Rule.option("--hostfile", "--machinefile").takes("FILE").means("--hostfile {FILE}"),
                Rule.option("--default-hostfile").takes("FILE").means("--mca ras_hosts_default_hostfile {FILE}"),
                Rule.option("--add-host", "--add-hostfile")
                        .takes("HOSTS")
                        .refused("Name all hosts with --host or --hostfile, or use 'muster dvm add'."),
                Rule.option("--oversubscribe").means("--oversubscribe"),
                Rule.option("--nooversubscribe").means("--nooversubscribe"),
                Rule.option("--nolocal").means("--nolocal"));
    }

    private static List<Rule> variables() {
        return List.of(
                Rule.variable(parameter("orte_default_hostfile"))
                        .takes("FILE")
                        .honoured("--mca ras_hosts_default_hostfile FILE", OmpiHosts::takeDefaultHostfile),
                Rule.variable(parameter("orte_default_dash_host"))
                        .takes("LIST")
                        .honoured("--host LIST, for a job that names no hosts", HostOptions::takeHostList),
                Rule.variable(parameter("orte_set_default_slots"))
                        .takes("N")
                        .honoured("--mca rmaps_base_default_slots N", OmpiHosts::takeDefaultSlots),
                Rule.variable("PRTE_MCA_prte_set_default_slots_override")
                        .asSwitch()
                        .refused("Give the counts with --host NAME:N."),
                Rule.variable(parameter("orte_keep_fqdn_hostnames")).accepted("Muster never cuts a name at a dot."),
                Rule.variable(parameter("orte_allocation_required"))
                        .asSwitch()
                        .honoured("--mca ras ^hosts", OmpiHosts::requireAllocation),
                Rule.variable(parameter(OVERSUBSCRIBE))
                        .takes("1")
                        .honoured("--mca " + OVERSUBSCRIBE + " 1", OmpiHosts::takeOversubscribe),
                Rule.variable(parameter(NO_OVERSUBSCRIBE))
                        .asSwitch()
                        .honoured("--nooversubscribe", OmpiHosts::takeNoOversubscribe),
                Rule.variable(parameter("rmaps_base_no_schedule_local"))
                        .asSwitch()
                        .means("--nolocal"),
                Rule.variable(parameter("ras")).takes("LIST").honoured("--mca ras LIST", OmpiHosts::takeAllocators),
                Rule.variable(parameter("ras_base_verbose", "ras_gridengine_verbose", "ras_gridengine_show_jobid"))
                        .accepted("It only adds messages."),
                Rule.variable(parameter(
                                "ras_gridengine_priority", "ras_slurm_config_file", "ras_slurm_dyn_allocate_timeout"))
                        .accepted("Muster takes the hosts of the allocation that it runs in."),
                Rule.variable(parameter("ras_base_launch_orted_on_hn"))
                        .accepted("The head serves the ranks of its own machine."),
                Rule.variable(parameter("ras_slurm_enable_dyn_alloc", "ras_slurm_enable_rolling_alloc"))
                        .asSwitch()
                        .refused(NO_DYNAMIC_ALLOCATION),
                Rule.variable(parameter("ras_slurm_use_entire_allocation"))
                        .asSwitch()
                        .refused("Give the counts with --host NAME:N and --mca ras hosts."),
                Rule.variable(parameter("ras_*"))
                        .refused("'muster info ras' lists the parameters, and 'muster sim' simulates hosts."));
    }

    private static void takeCount(Use use, Request request) {
        if (use.text().equals("0")) {
            request.explainNoEffect("The job fills the slots, as it does without a count.");
        } else {
            request.add("-n", use.values());
        }
    }

    private static void takeDefaultHostfile(Use use, Request request) {
        request.add("--mca", "ras_hosts_default_hostfile", use.text().equals("none") ? "" : use.text());
    }

    private static void takeDefaultSlots(Use use, Request request) {
        String slots = use.text().strip().toLowerCase(Locale.ROOT);
        request.add("--mca", "rmaps_base_default_slots", slots.equals("cores") ? "" : slots.replaceFirst("s$", ""));
    }

    private static void takeOversubscribe(Use use, Request request) {
        request.add("--mca", OVERSUBSCRIBE, use.isOn() ? "1" : "0");
        refuseBoth(use, NO_OVERSUBSCRIBE, request);
    }

    private static void takeNoOversubscribe(Use use, Request request) {
        request.add("--nooversubscribe");
        refuseBoth(use, OVERSUBSCRIBE, request);
    }

    /** The two variables stand for options of different kinds, so nothing else sees that they disagree. */
    private static void refuseBoth(Use use, String opposite, Request request) {
        for (Use other : request.uses(OmpiParameters.OMPI + opposite)) {
            if (isOnInEnvironment(use, request)
                    && isOnInEnvironment(other, request)
                    && !request.has("--oversubscribe")) {
                throw new Refusal("it contradicts " + other.name() + "=" + other.text(), "Unset one of the two.");
            }
        }
    }

    private static boolean isOnInEnvironment(Use use, Request request) {
        return use.isOn()
                && use.values().getFirst().equals(request.environment().bytes(use.name()));
    }

    private static void requireAllocation(Use use, Request request) {
        if (!HostOptions.hasAllocation(request)) {
            throw new Refusal("the job has no allocation", NO_DYNAMIC_ALLOCATION);
        }
    }

    /** Open MPI falls back on the named hosts whichever components are listed, and has some that Muster lacks. */
    private static void takeAllocators(Use use, Request request) {
        boolean excludes = use.text().startsWith("^");
        List<String> names = new ArrayList<>();
        for (String name : use.text().substring(excludes ? 1 : 0).split(",", -1)) {
            String own = name.equals("tm") ? "pbs" : name.equals("gridengine") ? "sge" : name;
            if (List.of("slurm", "pbs", "sge", "lsf").contains(own) || !(excludes || own.matches("alps|pals"))) {
                names.add(own);
            }
        }
        if (!names.isEmpty()) {
            request.add("--mca", "ras", excludes ? "^" + String.join(",", names) : String.join(",", names) + ",hosts");
        }
    }

    /** Holds the job to its slots, of which a bare name in --host is worth one. */
    static void complete(Request request) {
        List<Use> lists = request.uses("--host");
        // A rankfile's ranks need no slots of --host.
        if (!lists.isEmpty() && !OmpiMapping.hasRankfile(request)) {
            for (int program = 0; program < request.programCount(); program++) {
                countBareNames(request.program(program).onBehalfOf(useOf(program, lists)));
            }
        }
        boolean onlyThisMachine = !HostOptions.namesHosts(request)
                && !HostOptions.hasAllocation(request)
                && request.parameter("ras_hosts_default_hostfile").orElse("").isEmpty();
        boolean said = request.parameter(OVERSUBSCRIBE).isPresent()
                || String.join(":", request.values("--map-by"))
                        .toLowerCase(Locale.ROOT)
                        .contains("oversubscribe");
        if (onlyThisMachine && !said) {
            request.add("--nooversubscribe");
        }
        // Open MPI keeps its own machine first in its pool. Version 5 goes by a program's own list if it has one.
        if (!onlyThisMachine && !(OmpiDialect.isVersion5(request) && HostOptions.namesHosts(request))) {
            request.add("--mca", "rmaps_base_local_first", "1");
        }
        OmpiMapping.complete(request);
    }

    private static Use useOf(int program, List<Use> uses) {
        for (Use use : uses) {
            if (use.program() == program) {
                return use;
            }
        }
        return uses.getFirst();
    }

    private static void countBareNames(Request program) {
        List<String> hosts = new ArrayList<>();
        for (String list : program.values("--host")) {
            hosts.addAll(HostList.parse(list).names());
        }
        if (!hosts.stream().allMatch(OmpiHosts::hasCount)) {
            hosts.replaceAll(host -> hasCount(host) ? host : host + ":1");
            program.remove("--host");
            program.add("--host", String.join(",", hosts));
        }
    }

    private static boolean hasCount(String host) {
        return host.contains(":");
    }
}
