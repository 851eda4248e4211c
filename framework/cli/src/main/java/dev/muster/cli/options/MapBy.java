package dev.muster.cli.options;

import dev.muster.core.Refusal;
import dev.muster.rmaps.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** {@code --map-by}, with the options that are short for it, taken apart. */
final class MapBy {
    private static final String FILE = "file=";
    private static final String CYCLE = "cycle";
    private static final String CPUS = "pe=";
    private static final String DEVICE = "device=";
    private static final String CPU_SET = "pe-list=";

    /** What is left for the rmaps components, in lower case. */
    List<String> words = new ArrayList<>();

    @Nullable
    String file;

    Level spread = Level.NODE;
    int ranksPerPart;
    int cpusPerRank;

    @Nullable
    String cpuSet;

    /** The devices that {@code dist} maps by. */
    @Nullable
    String device;

    private boolean byDistance;
    boolean ordered;
    Optional<Level> cpu = Optional.empty();
    boolean oversubscribe;
    boolean noOversubscribe;
    boolean noLocal;

    MapBy(List<CommandLine> lines) {
        oversubscribe = PlacementOption.OVERSUBSCRIBE.isIn(lines);
        noOversubscribe = PlacementOption.NO_OVERSUBSCRIBE.isIn(lines);
        noLocal = PlacementOption.NO_LOCAL.isIn(lines);
        file = PlacementOption.RANKFILE.value(lines);
        cpuSet = PlacementOption.CPU_SET.value(lines);
        for (String part : split(policy(lines))) {
            if (part.regionMatches(true, 0, FILE, 0, FILE.length())) {
                setFile(part.substring(FILE.length()));
            } else if (part.regionMatches(true, 0, CPU_SET, 0, CPU_SET.length())) {
                setCpuSet(part.substring(CPU_SET.length()));
            } else if (part.regionMatches(true, 0, DEVICE, 0, DEVICE.length())) {
                setDevice(part.substring(DEVICE.length()));
            } else {
                for (String word : part.toLowerCase(Locale.ROOT).split(",", -1)) {
                    take(word.strip());
                }
            }
        }
        if (oversubscribe && noOversubscribe) {
            throw PlacementOption.contradiction("OVERSUBSCRIBE", "NOOVERSUBSCRIBE");
        }
        takeDistance();
        takeSpread();
        takeCounts(lines);
        if (PlacementOption.RANKFILE.isIn(lines)) {
            if (!words.isEmpty() && !words.equals(List.of("rankfile"))) {
                throw PlacementOption.contradiction("--rankfile", toString());
            }
            words = List.of("rankfile");
        }
    }

    /** A use that has only modifiers, such as ":PE=2", adds them to the one that names the policy. */
    private static String policy(List<CommandLine> lines) {
        String policy = "";
        String modifiers = "";
        for (Option use : PlacementOption.MAP_BY.uses(lines)) {
            String value = use.getValue().strip();
            if (value.startsWith(":")) {
                modifiers = modifiers.concat(value);
            } else if (policy.isEmpty() || policy.equalsIgnoreCase(value.split(":", 2)[0])) {
                policy = value;
            } else if (!policy.equals(value) && !value.equalsIgnoreCase(policy.split(":", 2)[0])) {
                throw Syntax.givenTwice(use, policy);
            }
        }
        return policy.concat(modifiers);
    }

    /** The colons of a device's PCI address do not start modifiers. */
    private static String[] split(String policy) {
        return policy.toLowerCase(Locale.ROOT).contains(DEVICE)
                ? policy.split(":(?!(\\p{XDigit}{2}:)?\\p{XDigit}{2}\\.[0-7])", -1)
                : policy.split(":", -1);
    }

    /** A part of a host spreads the ranks inside each, also where a cycle or a span decides the hosts. */
    private void takeSpread() {
        boolean cycles = words.size() > 1 && words.get(1).startsWith(CYCLE);
        if (words.size() == 1 || cycles || (words.size() == 2 && words.getLast().equals("span"))) {
            spread = Level.named(words.getFirst()).orElse(Level.NODE);
        }
        if (cycles && (spread != Level.NODE || List.of("slot", "board").contains(words.getFirst()))) {
            words.removeFirst();
        }
    }

    /** {@code dist} fills the hosts by slot, or by node with {@code :SPAN}. The binding does the rest. */
    private void takeDistance() {
        byDistance = !words.isEmpty() && words.getFirst().equals("dist");
        if (byDistance) {
            words.set(0, words.remove("span") ? "node" : "slot");
        }
    }

    /** Refuses {@code dist} without a device, and the other way round. */
    void requireDeviceWithDistance() {
        if (byDistance != (device != null)) {
            throw new Refusal(
                    byDistance ? "--map-by dist names no device" : "DEVICE=" + device + " goes only with --map-by dist",
                    "Write --map-by dist:DEVICE=NAME, with a name such as mlx5_0, or nic for the host's adapters.");
        }
    }

    private void setDevice(String name) {
        if (device != null && !device.equals(name)) {
            throw PlacementOption.contradiction("DEVICE=" + name, "DEVICE=" + device);
        }
        device = name;
    }

    private void setFile(String named) {
        if (file != null && !file.equals(named)) {
            throw PlacementOption.contradiction(FILE + named, "the file " + file);
        }
        file = named;
    }

    private void setCpuSet(String list) {
        if (cpuSet != null && !cpuSet.equals(list)) {
            throw PlacementOption.contradiction("PE-LIST=" + list, "--cpu-set " + cpuSet);
        }
        cpuSet = list;
    }

    private void setCpu(Level level) {
        if (cpu.orElse(level) != level) {
            throw PlacementOption.contradiction("HWTCPUS", "CORECPUS");
        }
        cpu = Optional.of(level);
    }

    private void take(String word) {
        switch (word) {
            case "" -> {}
            case "oversubscribe" -> oversubscribe = true;
            case "nooversubscribe" -> noOversubscribe = true;
            case "ordered" -> ordered = true;
            case "hwtcpus" -> setCpu(Level.HWTHREAD);
            case "corecpus" -> setCpu(Level.CORE);
            case "nolocal" -> noLocal = true;
            default -> {
                if (word.startsWith(CPUS)) {
                    int count = PlacementOption.count("PE", word.substring(CPUS.length()));
                    if (cpusPerRank > 0 && cpusPerRank != count) {
                        throw PlacementOption.contradiction("PE=" + count, cpusPerRank + " CPUs per rank");
                    }
                    cpusPerRank = count;
                } else {
                    if (!word.startsWith(CYCLE) || !words.contains(word)) {
                        words.add(word);
                    }
                }
            }
        }
    }

    private void takeCounts(List<CommandLine> lines) {
        setCount("-N", "ppr", PlacementOption.PER_NODE.count(lines), "node");
        setCount("-npersocket", "ppr", PlacementOption.PER_SOCKET.count(lines), "socket");
        setCount("-ppn", "ppn", PlacementOption.PER_TURN.count(lines), "node");
        if (words.size() == 3 && words.getFirst().equals("ppr")) {
            int count = PlacementOption.count("the N of ppr:N", words.get(1));
            Level part = Level.named(words.get(2)).orElse(Level.NODE);
            if (part != Level.NODE) {
                spread = part;
                ranksPerPart = count;
            }
        }
    }

    /** The count decides the hosts, and a plain policy beside it only spreads the ranks inside each. */
    private void setCount(String option, String policy, int count, String part) {
        if (count == 0) {
            return;
        }
        List<String> counted = List.of(policy, Integer.toString(count), part);
        String given = String.join(":", words);
        if (!given.isEmpty() && !given.equals("slot") && Level.named(given).isEmpty() && !words.equals(counted)) {
            throw PlacementOption.contradiction(option, toString());
        }
        words = counted;
    }

    @Override
    public String toString() {
        return "mapping by " + String.join(":", words);
    }
}
