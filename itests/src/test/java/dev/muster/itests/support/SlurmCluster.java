package dev.muster.itests.support;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;

/** A real Slurm, on hosts of its own: its daemons would disturb the tests that expect empty hosts. */
public final class SlurmCluster {
    private static final String TOOLS = Muster.ROOT + "/itests/tools/";
    private static final String NAME = "slurm" + ProcessHandle.current().pid();
    private static final Muster OUTSIDE = Muster.local().env("TESTCLUSTER", NAME);

    /** It goes with the cluster. Any user can read it, which may not be so of the source tree. */
    private static final Path COPY = Path.of("/tmp/muster-test-" + NAME);

    /** By site, the variables of a batch job that holds its nodes, without those of its script's own process. */
    private static final Map<Site, List<String>> JOBS = new EnumMap<>(Site.class);

    private static boolean started;
    private static boolean servesSites = Boolean.getBoolean("underSlurm");

    private SlurmCluster() {}

    /** Muster as root types it on the login node. No ssh works for it. */
    public static Muster login(Path folder) {
        start();
        return OUTSIDE.in(folder).env("MUSTER_MCA_plm_rsh_agent", "false").under(TOOLS + "testslurm", "run");
    }

    /** The same for an ordinary user, who gets the folder. */
    public static Muster loginAsUser(Path folder) {
        return asUser(login(folder));
    }

    private static Muster asUser(Muster root) {
        Run.toEnd("chown", "65534", root.folder().toString()).success();
        return root.at(COPY).under("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
    }

    private static synchronized void start() {
        Needs.root();
        Needs.file("/usr/sbin/sshd");
        Needs.file("/usr/sbin/slurmctld");
        if (!started) {
            started = true;
            Runtime.getRuntime().addShutdownHook(new Thread(SlurmCluster::stop));
            OUTSIDE.under(TOOLS + "testcluster", "up", "3").shell("").success();
            OUTSIDE.under(TOOLS + "testslurm", "up").shell("").success();
            OUTSIDE.shell("cp -a '" + Muster.HOME + "' " + COPY + " && chmod -R a+rX " + COPY)
                    .success();
        }
    }

    public static synchronized void stop() {
        if (started) {
            started = false;
            JOBS.clear();
            OUTSIDE.under(TOOLS + "testcluster", "down").shell("").success();
            Run.toEnd("rm", "-rf", COPY.toString()).success();
        }
    }

    /** Runs tests with each {@link Site} inside a Slurm job of an ordinary user, as {@code -DunderSlurm=true} does for all. */
    public static void asSites(Runnable tests) {
        boolean before = servesSites;
        servesSites = true;
        try {
            tests.run();
        } finally {
            servesSites = before;
            JOBS.clear();
            login(Path.of("/")).shell("scancel --name=site").success();
        }
    }

    /** Skips a test that holds only for the hosts that ssh reaches. */
    public static void assumeNotSites(String why) {
        Assumptions.assumeFalse(servesSites, why);
    }

    static boolean servesSites() {
        return servesSites;
    }

    /** Muster as the job's script would type it. The test starts it, and so can send it signals. */
    static Muster inJob(Site site, Path folder) {
        String nodes = site == Site.LOCAL ? "node3" : "node1,node2";
        List<String> variables = JOBS.computeIfAbsent(site, _ -> submit(nodes, folder));
        Muster muster = OUTSIDE.in(folder).env("MUSTER_MCA_plm_rsh_agent", "false");
        for (String entry : variables) {
            String[] parts = entry.split("=", 2);
            muster = muster.env(parts[0], parts[1]);
        }
        return asUser(muster.under(TOOLS + "testcluster", "run", nodes.split(",", -1)[0]));
    }

    private static List<String> submit(String nodes, Path folder) {
        return loginAsUser(folder).env("NODES", nodes).shell("""
                        sbatch -Q -J site -w $NODES --ntasks-per-node=4 -o /dev/null --wrap \\
                          'env | grep ^SLURM | grep -vE "^SLURM_(TASK_PID|GTIDS|LOCALID|PROCID)" >job.new; mv job.new job.variables; exec sleep infinity' || exit
                        until [ -e job.variables ]; do sleep 0.05; done
                        cat job.variables; rm job.variables""").successLines();
    }
}
