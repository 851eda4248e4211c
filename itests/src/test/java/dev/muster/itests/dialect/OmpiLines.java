package dev.muster.itests.dialect;

import java.util.ArrayList;
import java.util.List;

/** Draws a line as users of Open MPI write them, for hosts with two cores. Most lines are valid. */
final class OmpiLines {
    private final Line line = new Line();
    private final boolean isVersion5;
    private final Dice root;
    private final String socket;

    private List<String> hosts = List.of("head");
    private int slots = 2;

    OmpiLines(Peer peer, Dice dice) {
        isVersion5 = peer == Peer.OMPI5;
        root = dice;
        socket = isVersion5 ? dice.pick("package", "package", "socket") : "socket";
    }

    Line draw() {
        line.add("--allow-run-as-root");
        Dice shape = root.about("shape");
        int programs = shape.percent(82) ? 1 : shape.between(2, 3);
        boolean hostsByProgram = programs > 1 && shape.percent(40);
        boolean hasRankfile = programs == 1 && shape.percent(6);
        if (!hostsByProgram) {
            hosts(root.about("hosts"));
        }
        if (hasRankfile) {
            rankfile(root.about("rankfile"));
        } else {
            mapping(root.about("mapping"));
            ranking(root.about("ranking"));
            binding(root.about("binding"));
            oversubscription(root.about("oversubscription"));
        }
        variables(root.about("variables"));
        others(root.about("others"));
        programs(root.about("programs"), programs, hostsByProgram);
        return line;
    }

    private void hosts(Dice dice) {
        String source = dice.pick("none", "none", "none", "list", "list", "list", "file", "file", "file", "default");
        if (source.equals("none")) {
            return;
        }
        hosts = dice.hosts();
        slots = 0;
        if (source.equals("list")) {
            line.add(hostOption(dice, hosts));
            return;
        }
        if (dice.percent(20)) {
            line.write("hosts", "# the hosts of the job");
        }
        String form = dice.pick("bare", "repeated", "slots", "slots", "slots", "limited");
        for (String host : hosts) {
            int count = form.equals("bare") ? 2 : dice.between(1, dice.percent(70) ? 2 : 4);
            slots += count;
            line.write(
                    "hosts",
                    switch (form) {
                        case "bare" -> host;
                        case "repeated" -> (host + "\n").repeat(count).strip();
                        case "slots" -> host + " slots=" + count;
                        default ->
                            host + " slots=" + count + dice.pick(" max_slots=", " max-slots=")
                                    + (count + dice.between(0, 2));
                    });
        }
        if (source.equals("default")) {
            if (dice.percent(30)) {
                line.add("--default-hostfile hosts");
            } else {
                parameter(dice, isVersion5 ? "prte_default_hostfile" : "orte_default_hostfile", "$PWD/hosts");
            }
        } else {
            line.add(dice.pick("--hostfile", "--hostfile", "-hostfile", "--machinefile", "-machinefile") + " hosts");
            if (dice.percent(12)) {
                hosts = List.of(hosts.getLast());
                slots = 0;
                line.add(hostOption(dice, hosts));
            }
        }
    }

    private String hostOption(Dice dice, List<String> names) {
        List<String> entries = new ArrayList<>();
        String form = dice.pick("bare", "repeated", "counted", "counted", "counted");
        for (String host : names) {
            int count = form.equals("bare") ? 1 : dice.between(1, dice.percent(70) ? 2 : 4);
            slots += count;
            String name = host.equals("head") && dice.percent(25) ? "localhost" : host;
            entries.add(form.equals("counted") ? name + ":" + count : (name + ",").repeat(count - 1) + name);
        }
        return dice.pick("-H ", "--host ", "-host ") + String.join(",", entries);
    }

    private void rankfile(Dice dice) {
        slots = dice.between(1, slots);
        for (int rank = 0; rank < slots; rank++) {
            String cores = dice.pick("0", "1", "0-1", "0:0", "0:1", "0:0-1", "0,1");
            line.write("ranks", "rank " + rank + "=" + hosts.get(rank % hosts.size()) + " slot=" + cores);
        }
        line.add(
                isVersion5
                        ? dice.pick("--map-by rankfile:file=ranks", "--rankfile ranks")
                        : dice.pick("-rf ranks", "--rankfile ranks"));
    }

    private void mapping(Dice dice) {
        if (dice.percent(40)) {
            return;
        }
        int each = dice.between(1, 2);
        if (dice.percent(25)) {
            String option = dice.pick(
                    "-N " + each,
                    "-npernode " + each,
                    "--npernode " + each,
                    "--npersocket " + each,
                    "--pernode",
                    "--bynode",
                    "--byslot");
            slots = option.contains("by") ? slots : Math.min(slots, hosts.size() * (option.contains(" ") ? each : 1));
            line.add(option);
            return;
        }
        String policy = dice.percent(30)
                ? "ppr:" + dice.pick(each + ":node", each + ":node", each + ":" + socket, each + ":numa", "1:core")
                : dice.pick(
                        "slot",
                        "slot",
                        "node",
                        "node",
                        "node",
                        "core",
                        "core",
                        socket,
                        socket,
                        "numa",
                        "hwthread",
                        "l2cache",
                        "l3cache",
                        "seq");
        if (policy.startsWith("ppr") || policy.equals("seq")) {
            slots = Math.min(slots, hosts.size() * (policy.equals("seq") ? 1 : each));
        }
        if (dice.percent(25)) {
            String modifier = dice.pick(
                    "PE=1",
                    "PE=2",
                    "pe=2",
                    "OVERSUBSCRIBE",
                    "OVERSUBSCRIBE",
                    "NOOVERSUBSCRIBE",
                    "SPAN",
                    isVersion5 ? "HWTCPUS" : "PE=1");
            slots = modifier.endsWith("=2") ? Math.max(1, slots / 2) : slots;
            policy += ":" + modifier;
        }
        setting(dice, "--map-by", isVersion5 ? "rmaps_default_mapping_policy" : "rmaps_base_mapping_policy", policy);
    }

    private void ranking(Dice dice) {
        if (dice.percent(15)) {
            String policy = isVersion5
                    ? dice.pick("slot", "node", "fill", "span")
                    : dice.pick("slot", "node", "core", "socket");
            setting(
                    dice,
                    "--rank-by",
                    isVersion5 ? "rmaps_default_ranking_policy" : "rmaps_base_ranking_policy",
                    policy);
        }
    }

    private void binding(Dice dice) {
        if (dice.percent(45)) {
            String policy = dice.pick(
                    "none",
                    "none",
                    "none",
                    "core",
                    "core",
                    "core:overload-allowed",
                    "hwthread",
                    socket,
                    socket,
                    "numa",
                    "l2cache",
                    "l3cache");
            setting(
                    dice,
                    "--bind-to",
                    isVersion5 ? "hwloc_default_binding_policy" : "hwloc_base_binding_policy",
                    policy);
        }
        if (dice.percent(10)) {
            line.add(dice.pick(
                    "--use-hwthread-cpus", "--use-hwthread-cpus", "--cpu-set 0,1", "--cpu-set 1", "--cpu-list 0,1"));
        }
    }

    private void oversubscription(Dice dice) {
        if (dice.percent(22)) {
            slots += line.has("ppr|seq|-N |per(node|socket)") ? 0 : dice.between(1, 4);
            if (isVersion5 || dice.percent(70)) {
                line.add(dice.pick("--oversubscribe", "-oversubscribe"));
            } else {
                parameter(dice, "rmaps_base_oversubscribe", dice.pick("1", "true"));
            }
        } else if (dice.percent(6)) {
            line.add(dice.pick("--nolocal", "--nooversubscribe"));
        }
    }

    private void variables(Dice dice) {
        if (dice.percent(45)) {
            line.variables.put("A", dice.pick("1", "two words", "a=b", ""));
            if (dice.percent(70)) {
                line.add("-x A");
            }
        }
        if (dice.percent(25)) {
            line.add("-x " + dice.pick("B=2", "B=x,y", "'B=two words'", "B=/usr/lib:/lib"));
        } else if (!line.has("-x ") && dice.percent(15)) {
            libraryParameter(dice, "mca_base_env_list", dice.pick("B=3", "B=3;C=4"));
        }
        if (dice.percent(15)) {
            libraryParameter(dice, "btl", dice.pick("self,tcp", "^openib"));
        }
    }

    private void libraryParameter(Dice dice, String name, String value) {
        if (dice.percent(70)) {
            line.add(dice.pick("--mca ", "-mca ") + name + " '" + value + "'");
        } else {
            line.variables.put("OMPI_MCA_" + name, value);
        }
    }

    private void others(Dice dice) {
        if (dice.percent(30)) {
            line.add(dice.pick(
                    "--tag-output",
                    "--report-bindings",
                    "--display-map",
                    "--display-allocation",
                    "--timeout 100",
                    "--stdin none",
                    "--merge-stderr-to-stdout",
                    "--timestamp-output",
                    "--output-filename out",
                    "--mca oob_tcp_if_include eth0",
                    "--mca plm_rsh_no_tree_spawn 1",
                    "--mca plm_rsh_args '-o BatchMode=yes'",
                    isVersion5 ? "--output tag" : "-q"));
        }
        if (dice.percent(2)) {
            line.add(dice.pick("--no-such-option", "--hostfile missing", "--bind-to nothing", "--map-by nowhere"));
        }
    }

    private void programs(Dice dice, int count, boolean hostsByProgram) {
        if (count > slots
                && !hostsByProgram
                && !line.has("(?i)oversubscribe")
                && dice.about("room").percent(85)) {
            line.add("--oversubscribe");
        }
        List<String> programs = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            List<String> words = new ArrayList<>();
            int most = Math.max(1, slots / count);
            if (hostsByProgram) {
                slots = 0;
                words.add(hostOption(dice, List.of(dice.hosts().getFirst())));
                most = slots;
            }
            if (count > 1 || dice.percent(82)) {
                int ranks = dice.percent(5) ? most + 1 : dice.percent(55) ? most : dice.between(1, most);
                words.add(dice.pick("-n ", "-n ", "-np ", "-np ", "--np ", "-c ") + ranks);
            }
            if (dice.percent(12)) {
                words.add(dice.pick("--wdir ", "-wdir ", "-wd ") + dice.pick("$PWD/sub", "sub", "/usr"));
            }
            if (count > 1 && !line.has("env_list") && dice.percent(30)) {
                words.add("-x C=" + i);
            }
            words.add(Line.PROGRAM + " p" + i);
            programs.add(String.join(" ", words));
        }
        boolean inFile = count > 1 && dice.percent(25);
        if (inFile && !isVersion5 && dice.percent(75)) {
            // Version 4 takes these only from the file.
            String own = "-+(H|host|hostfile|machinefile|x) .*";
            String moved = String.join(
                    " ",
                    line.arguments.stream()
                            .filter(option -> option.matches(own))
                            .toList());
            line.arguments.removeIf(option -> option.matches(own));
            programs.replaceAll(program -> (moved.replace("'B=two words'", "B=2") + " " + program).strip());
        }
        line.add(
                inFile ? "--app " + line.write("programs", String.join("\n", programs)) : String.join(" : ", programs));
    }

    private void setting(Dice dice, String option, String parameter, String value) {
        if (dice.percent(75)) {
            line.add((dice.percent(15) && !isVersion5 ? option.substring(1) : option) + " " + value);
        } else {
            parameter(dice, parameter, value);
        }
    }

    /** Gives a parameter of the runtime as an option, as a variable, or in the user's file. */
    private void parameter(Dice dice, String name, String value) {
        switch (dice.pick("option", "option", "variable", "variable", "file")) {
            case "option" -> line.add((isVersion5 ? dice.pick("--prtemca ", "--mca ") : "--mca ") + name + " " + value);
            case "variable" -> line.variables.put((isVersion5 ? "PRTE_MCA_" : "OMPI_MCA_") + name, value);
            default -> line.write((isVersion5 ? ".prte" : ".openmpi") + "/mca-params.conf", name + " = " + value);
        }
    }
}
