package dev.muster.itests.dialect;

import java.util.ArrayList;
import java.util.List;

/** Draws a line as users of MPICH or Intel MPI write them, for hosts with two cores. Most lines are valid. */
final class HydraLines {
    private final Line line = new Line();
    private final boolean isIntel;
    private final Dice root;

    HydraLines(Peer peer, Dice dice) {
        isIntel = peer == Peer.INTEL;
        root = dice;
    }

    Line draw() {
        Dice shape = root.about("shape");
        int programs = shape.percent(78) ? 1 : shape.between(2, 3);
        boolean hostsByProgram = isIntel && programs > 1 && shape.percent(40);
        if (!hostsByProgram) {
            hosts(root.about("hosts"));
            ranksPerHost(root.about("mapping"));
        }
        if (isIntel) {
            pinning(root.about("binding"));
        } else {
            binding(root.about("binding"));
        }
        variables(root.about("variables"));
        others(root.about("others"));
        programs(root.about("programs"), programs, hostsByProgram);
        return line;
    }

    private void hosts(Dice dice) {
        String source = dice.pick("none", "none", "none", "list", "list", "list", "file", "file", "file", "variable");
        if (source.equals("none")) {
            return;
        }
        List<String> entries = new ArrayList<>();
        String form = dice.pick("bare", "bare", "bare", "counted", "counted", "mixed", "repeated");
        List<String> hosts = dice.hosts();
        for (String host : hosts) {
            // Hydra hangs when it has told another host to connect to "localhost".
            String name = hosts.equals(List.of("head")) && dice.percent(50) ? "localhost" : host;
            boolean counted = form.equals("counted") || (form.equals("mixed") && dice.percent(50));
            entries.add(counted ? name + ":" + dice.between(1, 3) : name);
            if (form.equals("repeated") && dice.percent(60)) {
                entries.add(dice.percent(70) ? name : entries.getFirst());
            }
        }
        if (source.equals("list")) {
            line.add((isIntel ? "-hosts " : dice.pick("-hosts ", "-hosts ", "-host ", "--hosts "))
                    + String.join(",", entries));
            return;
        }
        line.write("hosts", (dice.percent(20) ? "# the hosts of the job\n" : "") + String.join("\n", entries));
        if (source.equals("variable")) {
            line.variables.put(isIntel ? "I_MPI_HYDRA_HOST_FILE" : "HYDRA_HOST_FILE", "$PWD/hosts");
        } else {
            line.add(
                    dice.pick("-f", "-f", "-hostfile", "-machinefile", isIntel ? "-machine" : "--hostfile") + " hosts");
        }
    }

    private void ranksPerHost(Dice dice) {
        if (!dice.percent(isIntel ? 50 : 35)) {
            return;
        }
        int each = dice.between(1, 3);
        if (!isIntel) {
            line.add("-ppn " + each);
        } else if (dice.percent(80)) {
            line.add(dice.pick(
                    "-ppn " + each, "-ppn " + each, "-ppn " + each, "-perhost " + each, "-grr " + each, "-rr"));
        } else {
            line.variables.put("I_MPI_PERHOST", dice.pick("1", "2", "3", "all", "allcores"));
        }
    }

    private void binding(Dice dice) {
        if (!dice.percent(50)) {
            return;
        }
        String policy = dice.pick(
                "none",
                "core",
                "core",
                "core",
                "core:1",
                "core:2",
                "hwthread",
                "socket",
                "socket",
                "numa",
                "l2cache",
                "l3cache",
                "rr",
                "user:1,0",
                "user:0+1",
                "user:1",
                "user:0,0,1");
        if (dice.percent(80)) {
            line.add(dice.pick("-bind-to ", "-bind-to ", "--bind-to ") + policy);
        } else {
            line.variables.put("HYDRA_BINDING", policy);
        }
        if (!policy.matches("none|rr|user.*") && dice.percent(30)) {
            line.add("-map-by " + dice.pick("core", "hwthread", "socket", "numa", "core:2"));
        }
    }

    private void pinning(Dice dice) {
        switch (dice.pick("none", "none", "none", "none", "switch", "domain", "domain", "domain", "list", "list")) {
            case "switch" -> intelSetting(dice, "I_MPI_PIN", dice.pick("0", "off", "disable", "1", "on"));
            case "domain" -> {
                String domain = dice.pick(
                        "core",
                        "socket",
                        "numa",
                        "node",
                        "auto",
                        "auto:compact",
                        "omp",
                        "omp",
                        "1",
                        "2",
                        "cache2",
                        "[0x1,0x2]",
                        "[0x2,0x1]");
                intelSetting(dice, "I_MPI_PIN_DOMAIN", domain);
                if (domain.equals("omp") && dice.percent(80)) {
                    intelSetting(dice, "OMP_NUM_THREADS", dice.pick("1", "2"));
                }
                if (dice.percent(25)) {
                    intelSetting(dice, "I_MPI_PIN_ORDER", dice.pick("compact", "scatter", "bunch", "spread"));
                }
            }
            case "list" ->
                intelSetting(
                        dice, "I_MPI_PIN_PROCESSOR_LIST", dice.pick("0,1", "1,0", "0-1", "1", "0", "all", "allcores"));
            default -> {
                if (dice.percent(10)) {
                    intelSetting(dice, "I_MPI_PIN_CELL", dice.pick("core", "unit"));
                }
            }
        }
    }

    private void intelSetting(Dice dice, String name, String value) {
        if (dice.percent(65)) {
            line.variables.put(name, value);
        } else {
            line.add("-genv " + name + dice.pick(" ", "=") + "'" + value + "'");
        }
    }

    private void variables(Dice dice) {
        if (dice.percent(50)) {
            line.variables.put("A", dice.pick("1", "two words", "a=b", ""));
        }
        if (dice.percent(20)) {
            line.variables.put("B", "inherited");
        }
        if (dice.percent(30)) {
            line.add("-genv " + dice.pick("B 2", "B=2", "B 'two words'", "B x,y", "C global", "B /usr/lib:/lib"));
        }
        if (dice.percent(18)) {
            line.add(dice.pick("-genvall", "-genvall", "-genvnone", "-genvlist A", "-genvlist A,B,PATH"));
        }
        if (isIntel && dice.percent(15)) {
            intelSetting(dice, "I_MPI_FABRICS", dice.pick("shm", "shm:ofi"));
        }
    }

    private void others(Dice dice) {
        if (dice.percent(30)) {
            line.add(dice.pick(
                    "-l",
                    "-prepend-rank",
                    "-prepend-pattern '%r: '",
                    "-print-all-exitcodes",
                    "-iface eth0",
                    "-launcher ssh",
                    "-bootstrap ssh",
                    "-outfile-pattern out.%r",
                    "-disable-x",
                    "-disable-auto-cleanup",
                    isIntel ? "-print-rank-map" : "-launcher-exec /usr/bin/ssh"));
        }
        if (line.has("node") && dice.percent(5)) {
            line.add(
                    isIntel
                            ? "-nolocal"
                            : dice.pick("-order-nodes ascending", "-order-nodes descending", "-skip-launch-node"));
        }
        if (dice.percent(2)) {
            line.add(dice.pick("-no-such-option", "-f missing", "-configfile missing"));
        }
    }

    private void programs(Dice dice, int count, boolean hostsByProgram) {
        List<String> programs = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            List<String> words = new ArrayList<>();
            if (count > 1 || dice.percent(85)) {
                words.add(dice.pick("-n ", "-n ", "-np ") + dice.between(1, count > 1 || dice.percent(30) ? 2 : 7));
            }
            if (hostsByProgram) {
                words.add("-host " + dice.hosts().getFirst());
            }
            if (dice.percent(12)) {
                words.add("-wdir " + dice.pick("$PWD/sub", "sub", "/usr"));
            }
            if (dice.percent(count > 1 ? 45 : 10)) {
                words.add(dice.pick(
                        "-env C " + i,
                        "-env C " + i,
                        "-env C=" + i,
                        "-env A own",
                        "-env B own",
                        "-envnone",
                        "-envlist A",
                        "-envall"));
            }
            words.add(Line.PROGRAM + " p" + i);
            programs.add(String.join(" ", words));
        }
        if (dice.percent(count > 1 ? 25 : 3)) {
            line.add("-configfile "
                    + line.write("programs", String.join(isIntel ? "\n" : dice.pick("\n", " :\n"), programs)));
        } else {
            line.add(String.join(" : ", programs));
        }
    }
}
