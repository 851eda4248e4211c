package dev.muster.ras;

import dev.muster.core.Refusal;
import org.jspecify.annotations.Nullable;

/** A machine and its slots, as one source gives them. Immutable. */
public final class Host {
    /** The most slots of one host, and the {@link #maxSlots} of a host that has no limit. */
    public static final int MAX_SLOTS = 10_000_000;

    /** How the slots are counted. */
    public enum Basis {
        /** The source gives the number. */
        STATED,
        /** One per mention, and up to one per core when the job asks for more. */
        MENTIONS,
        /** One per core. */
        CORES,
        /** One per core, and the job may exceed that without asking. */
        CORES_OR_MORE
    }

    /**
     * What a refusal says about the slots.
     *
     * @param source to follow "from", such as "the hostfile hosts"
     * @param setting to follow "change with", such as "slots=N"
     */
    public record Origin(String source, String setting) {}

    /** The settings of which a host has one each, or else "" or 0. */
    private record Labels(
            String group, String binding, String interfaceName, int cpusPerRank, int cpus, boolean fromCores) {
        static final Labels NONE = new Labels("", "", "", 0, 0, false);
    }

    private final String name;
    private final @Nullable String user;
    private final Labels labels;
    private final Basis basis;
    private final int slots;
    private final int maxSlots;
    private final Origin origin;

    private Host(
            String name, @Nullable String user, Labels labels, Basis basis, int slots, int maxSlots, Origin origin) {
        if (slots < 0 || maxSlots < 0) {
            throw new IllegalArgumentException("negative slots on " + name);
        }
        this.name = name;
        this.user = user;
        this.labels = labels;
        this.basis = basis;
        this.maxSlots = Math.min(maxSlots, MAX_SLOTS);
        this.slots = Math.min(slots, this.maxSlots);
        this.origin = origin;
    }

    /** A host with that many slots. Refuses a name that a command could take for an option. */
    public static Host stated(String name, int slots, Origin origin) {
        return new Host(checked("host", name), null, Labels.NONE, Basis.STATED, slots, MAX_SLOTS, origin);
    }

    /** One mention of a host with no count. Refuses a name that a command could take for an option. */
    public static Host mentioned(String name, Basis basis, Origin origin) {
        return new Host(checked("host", name), null, Labels.NONE, basis, 1, MAX_SLOTS, origin);
    }

    private static String checked(String kind, String name) {
        if (name.isEmpty() || name.startsWith("-")) {
            throw new Refusal(
                    "'" + name + "' is not a " + kind + " name", "A name cannot be empty or start with a dash.");
        }
        return name;
    }

    public Host withName(String otherName) {
        return new Host(checked("host", otherName), user, labels, basis, slots, maxSlots, origin);
    }

    /** Refuses a second user, since a host runs one daemon. */
    public Host withUser(String login) {
        if (user != null && !user.equals(login)) {
            throw new Refusal(
                    "the host " + name + " is named with two users, " + user + " and " + login,
                    "Name one user for it.");
        }
        return new Host(name, checked("user", login), labels, basis, slots, maxSlots, origin);
    }

    /** An empty name changes nothing. Refuses a second group. */
    public Host withGroup(String rack) {
        return with(rack, "", "");
    }

    /** Takes a value of {@code --bind-to}. An empty one changes nothing. Refuses a second binding. */
    public Host withBinding(String bindTo) {
        return with("", bindTo, "");
    }

    /** An empty name changes nothing. Refuses a second name. */
    public Host withInterfaceName(String address) {
        return with("", "", address);
    }

    /** Adds the group, binding and interface name of another mention of this machine, or refuses. */
    public Host withSettingsOf(Host again) {
        Host both = with(again.labels.group, again.labels.binding, again.labels.interfaceName);
        return labels.cpusPerRank > 0 ? both : both.withCpus(again.labels.cpusPerRank, again.labels.cpus);
    }

    /**
     * Says what a scheduler has granted, in its own CPUs: cores, or hardware threads where it counts more than the host has cores.
     *
     * @param perRank what each rank is bound to unless the job has a binding; 0 leaves that open
     * @param inAll what the job has on the host
     */
    public Host withCpus(int perRank, int inAll) {
        if (perRank == labels.cpusPerRank && inAll == labels.cpus) {
            return this;
        }
        Labels more = new Labels(labels.group, labels.binding, labels.interfaceName, perRank, inAll, labels.fromCores);
        return new Host(name, user, more, basis, slots, maxSlots, origin);
    }

    private Host with(String group, String binding, String interfaceName) {
        if (group.isEmpty() && binding.isEmpty() && interfaceName.isEmpty()) {
            return this;
        }
        Labels both = new Labels(
                one("group", labels.group, group),
                one("binding", labels.binding, binding),
                one("interface name", labels.interfaceName, interfaceName),
                labels.cpusPerRank,
                labels.cpus,
                labels.fromCores);
        return new Host(name, user, both, basis, slots, maxSlots, origin);
    }

    private String one(String kind, String earlier, String later) {
        if (!earlier.isEmpty() && !later.isEmpty() && !earlier.equals(later)) {
            throw new Refusal(
                    "the host " + name + " is named with two " + kind + "s, " + earlier + " and " + later,
                    "Name one " + kind + " for it.");
        }
        return later.isEmpty() ? earlier : later;
    }

    /** Says that its stated slots are only the number of its cores, since nobody gave a count. */
    public Host withSlotsFromCores() {
        Labels more =
                new Labels(labels.group, labels.binding, labels.interfaceName, labels.cpusPerRank, labels.cpus, true);
        return new Host(name, user, more, basis, slots, maxSlots, origin);
    }

    public boolean hasSlotsFromCores() {
        return labels.fromCores;
    }

    public Host withMaxSlots(int limit) {
        return new Host(name, user, labels, basis, slots, limit, origin);
    }

    /** Adds a further mention of this machine. Slots add up, and so do limits where both mentions have one. */
    public Host plus(Host again) {
        boolean bothLimited = maxSlots < MAX_SLOTS && again.maxSlots < MAX_SLOTS;
        return new Host(
                name,
                again.user == null ? user : withUser(again.user).user,
                withSettingsOf(again).labels,
                basis == Basis.MENTIONS && again.basis == Basis.MENTIONS ? Basis.MENTIONS : Basis.STATED,
                slots + again.slots,
                bothLimited ? maxSlots + again.maxSlots : Math.min(maxSlots, again.maxSlots),
                origin);
    }

    public String name() {
        return name;
    }

    /** Who to log in as, if not the user who runs the job. */
    public @Nullable String user() {
        return user;
    }

    /** The name that it shares with the hosts close to it, such as those of its rack; empty if it has none. */
    public String group() {
        return labels.group;
    }

    /** The value of {@code --bind-to} that its ranks have in place of the job's; empty if it has none. */
    public String binding() {
        return labels.binding;
    }

    /** The name or address at which other hosts' ranks are to reach its own; empty if it has none. */
    public String interfaceName() {
        return labels.interfaceName;
    }

    /** The CPUs that a scheduler has granted each rank; 0 if it has not said. */
    public int cpusPerRank() {
        return labels.cpusPerRank;
    }

    /** The CPUs that it has granted in all, where it has said {@link #cpusPerRank}. */
    public int cpus() {
        return labels.cpus;
    }

    public Basis basis() {
        return basis;
    }

    /** The stated number, or else the number of mentions. */
    public int slots() {
        return slots;
    }

    /** The most ranks that the host takes, even when it is oversubscribed. */
    public int maxSlots() {
        return maxSlots;
    }

    public Origin origin() {
        return origin;
    }
}
