package dev.muster.ess;

import dev.muster.core.Environment;
import dev.muster.core.HostList;
import dev.muster.core.Refusal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Reads the variables that describe a job, and refuses by name those that are missing or wrong. A blank variable counts as
 * unset. A {@code meaning} is a phrase that follows "It must hold", such as "the number of ranks".
 */
public final class LauncherVariables {
    /** The most ranks that a job may have. */
    public static final int MAX_RANKS = 10_000_000;

    private final Environment environment;

    /** Takes the variables of {@link dev.muster.core.Node#environment}. */
    public LauncherVariables(Environment environment) {
        this.environment = environment;
    }

    /** Whether srun started this process or an ancestor. A batch script and the shell of salloc are no such step. */
    public boolean inSlurmStep() {
        // Slurm numbers its own steps from 0xFFFFFFF0 up, and some versions print those as negative.
        String step = optional("SLURM_STEP_ID").orElse("-");
        return has("SLURM_PROCID")
                && !step.startsWith("-")
                && !(step.length() == 10 && step.compareTo("4294967280") >= 0);
    }

    /** Whether the variable is set. */
    public boolean has(String name) {
        return optional(name).isPresent();
    }

    /** Returns the value, stripped, if it is set. */
    public Optional<String> optional(String name) {
        return environment.text(name).map(String::strip).filter(text -> !text.isEmpty());
    }

    /** Returns the value, stripped, or refuses. */
    public String text(String name, String meaning) {
        return optional(name).orElseThrow(() -> new Refusal(name + " is not set", "It must hold " + meaning + "."));
    }

    /** Returns a whole number from {@code min}, which is 0 or more, to {@code max}, or refuses. */
    public int number(String name, int min, int max, String meaning) {
        int number = wholeNumber(text(name, meaning));
        if (number < min || number > max) {
            throw wrong(name, meaning + ", from " + min + " to " + max);
        }
        return number;
    }

    /** Expands a list such as {@code a,node[1-4]} to distinct names in lower case, or refuses. */
    public List<String> hosts(String name) {
        String meaning = "the job's hosts in order, each once, such as a,b or node[1-4]";
        String text = text(name, meaning);
        List<String> hosts;
        try {
            hosts = HostList.parse(text.replace('\r', ' ')
                            .replace('\n', ' ')
                            .replace('\t', ' ')
                            .toLowerCase(Locale.ROOT))
                    .names();
        } catch (Refusal e) {
            throw new Refusal(name + " is no list of hosts", e.getMessage());
        }
        if (hosts.isEmpty() || new HashSet<>(hosts).size() < hosts.size()) {
            throw wrong(name, meaning);
        }
        return hosts;
    }

    /**
     * Returns the ranks on each host, or refuses. It expands {@code 4(x2),1} to 4, 4 and 1. One number alone holds for every host.
     *
     * @param hosts how many there are
     * @param hostsName the variable that names them
     */
    public int[] counts(String name, int hosts, String hostsName) {
        String meaning = "the ranks on each host: one number, or a list such as 4,4,1 or 4(x2),1";
        String text = text(name, meaning).toLowerCase(Locale.ROOT);
        int[] counts = new int[hosts];
        long listed = 0;
        for (String item : text.split("\\s*,\\s*|\\s+", -1)) {
            int open = item.endsWith(")") ? item.indexOf("(x") : -1;
            int count = wholeNumber(open < 0 ? item : item.substring(0, open));
            int times = open < 0 ? 1 : wholeNumber(item.substring(open + 2, item.length() - 1));
            if (count < 1 || count > MAX_RANKS || times < 1) {
                throw wrong(name, meaning);
            }
            Arrays.fill(counts, (int) Math.min(listed, hosts), (int) Math.min(listed + times, hosts), count);
            listed += times;
        }
        if (wholeNumber(text) > 0) {
            Arrays.fill(counts, counts[0]);
        } else if (listed != hosts) {
            throw new Refusal(
                    name + " has counts for " + listed + " hosts, and " + hostsName + " names " + hosts,
                    "Give one count for each host, or one number for all.");
        }
        return counts;
    }

    /** Returns a refusal to throw, which shows the value. */
    public Refusal wrong(String name, String meaning) {
        return new Refusal(name + " cannot be '" + optional(name).orElse("") + "'", "It must hold " + meaning + ".");
    }

    /** Returns -1 for anything else. */
    static int wholeNumber(String text) {
        try {
            return Math.max(Integer.parseInt(text.strip()), -1);
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
