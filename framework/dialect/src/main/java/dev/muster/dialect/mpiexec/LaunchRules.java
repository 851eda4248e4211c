package dev.muster.dialect.mpiexec;

import dev.muster.core.Refusal;
import dev.muster.dialect.Rule;
import java.util.List;

/** Rules for the launch that these launchers share. */
public final class LaunchRules {
    /** What a launcher's own switch for a report of the launch stands for. */
    public static final String VERBOSE = "--mca plm_base_verbose 10";

    private LaunchRules() {}

    /** Returns the options that MPICH's Hydra and Intel's both have. */
    public static List<Rule> options() {
        return List.of(
                Rule.option("-help", "-h").means("--help"),
                Rule.option("-version", "-info").means("--version"),
                Rule.option("-verbose", "-v", "-debug").means(VERBOSE),
                Rule.option("-profile").means("--timing"),
                Rule.option("-iface").takes("NAME").means("--mca oob_tcp_if_include {NAME}"),
                Rule.option("-disable-auto-cleanup").means("--mca errmgr continue --mca errmgr_base_notify 1"),
                Rule.option("-enable-auto-cleanup").means("--mca errmgr abort"),
                Rule.option("-localhost").takes("NAME").accepted("Daemons try all of the head's addresses."),
                Rule.option("-disable-hostname-propagation", "-enable-hostname-propagation")
                        .accepted("Each rank finds its host's name by itself."),
                Rule.option("-demux").takes("ENGINE").accepted("Muster always waits in epoll."),
                Rule.option("-disable-x").accepted("Muster forwards no X display."),
                Rule.option("-enable-x").refused("Name a display that the hosts can reach: -genv DISPLAY HOST:0."),
                Rule.option("-usize")
                        .takes("SIZE")
                        .honoured(
                                "--mca pmi_base_universe_size SIZE",
                                (use, request) -> request.add(
                                        "--mca",
                                        "pmi_base_universe_size",
                                        use.text().equals("SYSTEM") ? "slots" : use.text())),
                Rule.option("-nameserver")
                        .takes("HOST:PORT")
                        .refused("Run the jobs in one DVM, where they find each other's names: muster dvm start."));
    }

    /** Returns the rule of variables that limit a job's time, and set no limit unless they are positive. */
    public static Rule timeout(String... variables) {
        return Rule.variable(variables).takes("SECONDS").honoured("--timeout SECONDS", (use, request) -> {
            if (!use.text().matches("-?[0-9]+(\\.[0-9]+)?")) {
                throw new Refusal("'" + use.text() + "' is no time limit", "Give a number of seconds.");
            }
            if (Double.parseDouble(use.text()) > 0) {
                request.add("--timeout", use.text());
            }
        });
    }

    /** Returns the rule of variables that hold a range of ports. */
    public static Rule portRange(String... variables) {
        return Rule.variable(variables)
                .takes("LOW:HIGH")
                .honoured("--mca oob_tcp_port_range LOW-HIGH", (use, request) -> {
                    if (!use.text().matches("[0-9]+[:,-][0-9]+")) {
                        throw new Refusal("'" + use.text() + "' is no range of ports", "Write it as 50000:50100.");
                    }
                    if (!use.text().matches("0+.0+")) {
                        request.add("--mca", "oob_tcp_port_range", use.text().replaceFirst("[:,]", "-"));
                    }
                });
    }
}
