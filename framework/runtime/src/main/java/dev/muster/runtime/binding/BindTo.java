package dev.muster.runtime.binding;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One value of {@code --bind-to}, taken apart. It travels as its text. */
public final class BindTo {
    /** What a rank is bound to. */
    enum Form {
        /** It is left to the node. */
        UNSAID,
        NONE,
        /** Parts of the level. */
        PART,
        /** Hardware threads in the order of the kernel's numbers. */
        ROUND_ROBIN,
        /** An equal share of the node. */
        SHARE,
        /** Its entry of a list: parts of the level, or the kernel's numbers if there is none. */
        LIST,
        /** The CPUs that its device is attached to. */
        DEVICE
    }

    public static final BindTo UNSAID = parse("");
    public static final BindTo NONE = parse("none");

    private static final String ACROSS = "across=";
    private static final String MAX_RANKS = "max-ranks=";
    private static final String CORES_FROM = "cores-from=";
    private static final String DEVICE = "device=";
    private static final String NEAR = "near=";
    private static final int MAX_ENTRIES = 100_000;

    Form form = Form.UNSAID;
    Optional<Level> level = Optional.empty();
    final List<Ranges> list = new ArrayList<>();

    /** How many parts each rank gets, or 0 if that is not said. */
    int count;

    /** The value of {@code device=} or {@code near=}, or "". */
    String devices = "";

    Optional<Level> across = Optional.empty();
    int acrossCount = 1;
    boolean acrossShares;
    boolean inOrder;
    boolean ifFits;
    Optional<Boolean> overload = Optional.empty();

    private final String text;
    private int maxRanks;
    private int coresFrom;

    private BindTo(String text) {
        this.text = text;
    }

    /** Reads the value, or refuses. */
    public static BindTo parse(String text) {
        BindTo value = new BindTo(text);
        if (!text.isEmpty()) {
            value.takeAll();
        }
        return value;
    }

    /** Returns the binding for a scheduler's count of CPUs. They are cores on a node that has as many cores as were granted. */
    public static BindTo ofGranted(int perRank, int inAll) {
        return parse("hwthread:" + perRank + ":if-fits:" + CORES_FROM + inAll);
    }

    /** Returns what it means on that machine. */
    BindTo on(Topology machine) {
        return coresFrom > 0 && machine.count(Level.CORE) >= coresFrom
                ? parse(text.replaceFirst("(?i)^hwthread", "core"))
                : this;
    }

    public static BindTo read(WireReader in) {
        return parse(in.text());
    }

    public void write(WireWriter out) {
        out.text(text);
    }

    /** Returns the same with further qualifiers, each after its colon. They override its own. */
    public BindTo with(String qualifiers) {
        return parse(text.concat(qualifiers));
    }

    public boolean bindsNone() {
        return form == Form.NONE;
    }

    public boolean bindsShares() {
        return form == Form.SHARE;
    }

    /** The most ranks of a job that it is for, or 0. */
    public int maxRanks() {
        return maxRanks;
    }

    /** Whether it has only qualifiers, which are for the other values. */
    public boolean onlyQualifies() {
        return form == Form.UNSAID;
    }

    /** Refuses a list that is to be dealt across parts. */
    public void requireListAsItIs() {
        if (form == Form.LIST && across.isPresent()) {
            throw refusal("A list gives each rank its CPUs. Drop :across, and write the entries in the ranks' order.");
        }
    }

    /** The level of a value that names one and gives no count. */
    public Optional<Level> plainLevel() {
        return form == Form.PART && count == 0 ? level : Optional.empty();
    }

    /** Whether ranks take the cores nearest to some devices first. */
    public boolean isNear() {
        return form != Form.DEVICE && !devices.isEmpty();
    }

    /** Whether ranks are bound to all CPUs at a device. */
    public boolean isToDevices() {
        return form == Form.DEVICE;
    }

    boolean needsFullTopology() {
        return !devices.isEmpty()
                || level.orElse(Level.NODE).isCache()
                || across.orElse(Level.NODE).isCache();
    }

    private void takeAll() {
        String lower = text.toLowerCase(Locale.ROOT);
        // The colons of a PCI address do not start qualifiers.
        String rest = lower.contains(".") ? lower.replaceAll(":(?=([0-9a-f]{2}:)?[0-9a-f]{2}\\.[0-7])", "/") : lower;
        String[] first = rest.split("[:,=]", 2);
        String qualifiers = first.length > 1 ? first[1] : null;
        level = Level.named(first[0]);
        if (first[0].matches("user|mask") || (level.isPresent() && rest.startsWith("=", first[0].length()))) {
            String[] listAndRest = (qualifiers == null ? "" : qualifiers).split(":", 2);
            form = Form.LIST;
            for (String entry : listAndRest[0].split(",", -1)) {
                if (first[0].equals("mask")) {
                    takeMask(entry);
                } else {
                    takeEntry(entry);
                }
            }
            qualifiers = listAndRest.length > 1 ? listAndRest[1] : null;
        } else if (rest.startsWith(DEVICE)) {
            String[] namesAndRest = rest.substring(DEVICE.length()).split(":", 2);
            form = Form.DEVICE;
            takeDevices(namesAndRest[0]);
            qualifiers = namesAndRest.length > 1 ? namesAndRest[1] : null;
        } else {
            form = formOf(first[0]);
        }
        for (String word : qualifiers == null ? new String[0] : qualifiers.split("[:,]", -1)) {
            takeQualifier(word);
        }
        if (form == Form.UNSAID && (count > 0 || maxRanks > 0)) {
            throw refusal("A count or max-ranks=N follows what to bind to.");
        }
        if (count > 0 && (form == Form.SHARE || form == Form.LIST || form == Form.DEVICE)) {
            throw refusal("A count follows only rr or a part, such as core or l3cache.");
        }
        if (!devices.isEmpty() && (across.isPresent() || inOrder)) {
            throw refusal("The devices decide where ranks go. Drop :across and :in-order.");
        }
        boolean ofCpus = level.orElse(Level.CORE) == Level.CORE || level.orElse(Level.CORE) == Level.HWTHREAD;
        if (isNear()
                && (form == Form.ROUND_ROBIN || form == Form.SHARE || form == Form.LIST || (count > 0 && !ofCpus))) {
            throw refusal(":near= follows a part, or a count of cores or hardware threads, as in core:4:near=mlx5_0.");
        }
    }

    private void takeDevices(String names) {
        if (!devices.isEmpty() && !devices.equals(names.replace('/', ':'))) {
            throw refusal("Name the devices once, with a + between them.");
        }
        for (String name : names.split("\\+", -1)) {
            if (!name.matches("[a-z0-9_./-]+\\*?")) {
                throw refusal("Name devices as in mlx5_0, ib0+ib1, hsn*, 0000:3b:00.0, gpu2, nic or gpu.");
            }
        }
        devices = names.replace('/', ':');
    }

    private Form formOf(String word) {
        return switch (word) {
            case "" -> Form.UNSAID;
            case "none", "node", "board", "machine" -> Form.NONE;
            case "rr" -> Form.ROUND_ROBIN;
            case "share" -> Form.SHARE;
            default -> {
                if (level.isEmpty()) {
                    throw unknown();
                }
                yield Form.PART;
            }
        };
    }

    private void takeEntry(String entry) {
        String[] cpusAndTimes = entry.split("x", 2);
        Optional<Ranges> cpus =
                entry.equals("none") ? Optional.of(Ranges.NONE) : CpuSet.numbers(cpusAndTimes[0].replace('+', ','));
        if (cpus.isEmpty()) {
            throw refusal("Give each rank's CPUs with commas between the ranks, as in user:0-3,4+6,none.");
        }
        list.addAll(Collections.nCopies(cpusAndTimes.length > 1 ? number(cpusAndTimes[1]) : 1, cpus.get()));
        if (list.size() > MAX_ENTRIES) {
            throw refusal("A list is for the ranks of one host, and has at most " + MAX_ENTRIES + " entries.");
        }
    }

    private void takeMask(String entry) {
        if (!entry.matches("(0x)?0*[1-9a-f][0-9a-f]*")) {
            throw refusal("Give each rank's CPUs as a hexadecimal mask that is not 0, as in mask:0xf,0xf0.");
        }
        BigInteger mask = new BigInteger(entry.replace("0x", ""), 16);
        list.add(Ranges.of(
                IntStream.range(0, mask.bitLength()).filter(mask::testBit).toArray()));
    }

    private void takeQualifier(String word) {
        switch (word) {
            case "overload-allowed" -> overload = Optional.of(true);
            case "no-overload" -> overload = Optional.of(false);
            case "if-supported" -> {}
            case "if-fits" -> ifFits = true;
            case "in-order" -> inOrder = true;
            default -> {
                if (word.startsWith(ACROSS)) {
                    takeAcross(word.substring(ACROSS.length()));
                } else if (word.startsWith(NEAR)) {
                    takeDevices(word.substring(NEAR.length()));
                } else if (word.startsWith(MAX_RANKS)) {
                    maxRanks = number(word.substring(MAX_RANKS.length()));
                } else if (word.startsWith(CORES_FROM)) {
                    coresFrom = number(word.substring(CORES_FROM.length()));
                } else if (word.matches("[0-9]+")) {
                    count = number(word);
                } else {
                    throw unknown();
                }
            }
        }
    }

    private void takeAcross(String parts) {
        String[] countAndLevel = parts.split("x", 2);
        acrossCount = countAndLevel.length > 1 ? number(countAndLevel[0]) : 1;
        acrossShares = parts.equals("share");
        across = Level.named(acrossShares ? "node" : countAndLevel[countAndLevel.length - 1]);
        if (across.isEmpty()) {
            throw refusal(
                    "Give across= one of hwthread, core, l1cache, l2cache, l3cache, numa, socket, node and share.");
        }
    }

    private int number(String word) {
        if (!word.matches("0*[1-9][0-9]{0,4}")) {
            throw refusal("A count is a number from 1 to 99999.");
        }
        return Integer.parseInt(word);
    }

    private Refusal unknown() {
        if (text.matches("(?i)(?!l[123]cache)(l[1-5]|die).*")) {
            return refusal(
                    "Muster knows l1cache, l2cache and l3cache, and no other caches or dies. Give one of those, or a number of cores, as in core:8.");
        }
        if (text.matches("(?i)(gpu|pci|ib|hfi|hsn|en|eth).*")) {
            return refusal("Name a device as in device=mlx5_0, or as in core:near=mlx5_0.");
        }
        return refusal(
                "Give one of none, hwthread, core, l1cache, l2cache, l3cache, socket, package, numa, share, rr, user:LIST,"
                        + " device=NAME; a count, :overload-allowed, :if-fits, :across=PART, :near=NAME and :in-order may follow.");
    }

    private Refusal refusal(String remedy) {
        return new Refusal("--bind-to cannot be '" + text + "'", remedy);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BindTo that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
