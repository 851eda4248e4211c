package dev.muster.rmaps;

import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One program of a job, and the hosts that it may use, numbered from 0 in the user's order. The numbers that it reports
 * count earlier programs' ranks, and do not change while its own are placed.
 */
@ProviderType
public interface Program {
    /** The ranks that the user asked for; with none, the mapper decides. */
    OptionalInt ranks();

    /** The ranks of the programs before this one. */
    int firstRank();

    /** At least one. */
    int hostCount();

    String hostName(int host);

    /** Finds a host under any name of its machine. */
    OptionalInt hostNamed(String name);

    /** The host of each line of the hostfile, or else of each name in the list, less those that earlier programs took. */
    List<Integer> unusedMentions();

    /** The lines of the hostfile, or else the names in the list or the allocation, in order and with their repeats. */
    default List<Mention> mentions() {
        List<Mention> mentions = new ArrayList<>();
        for (int host : unusedMentions()) {
            mentions.add(new Mention(host, hostName(host), 1));
        }
        return mentions;
    }

    /** Only for a mapper that says it {@link Mapper#needsMachines}. */
    Topology machine(int host);

    /** Counts the parts of that kind in the host's {@link #machine}. It refuses if there is none, as may be so of a cache. */
    default int partsOn(int host, Level part) {
        int count = machine(host).count(part);
        if (count == 0) {
            throw new Refusal(
                    hostName(host) + ": the CPUs that may be used have no " + part.noun(),
                    "Name another part, such as numa or socket.");
        }
        return count;
    }

    /** The ranks that earlier programs have there. */
    int ranksBefore(int host);

    /** Below zero where earlier programs or other jobs have oversubscribed the host. */
    int freeSlots(int host);

    /** The most ranks that may be placed there: the free slots, or more if the user allows it. */
    int capacity(int host);

    /** Places the next rank. */
    void place(int host);

    /** Places the next rank, and binds it to those cores unless the user has turned binding off. */
    void place(int host, CpuSlots cores);

    /** Returns the refusal to throw when that many ranks do not fit, which lists the hosts' slots and their origin. */
    Refusal tooFewSlots(long ranks);

    /** The same for ranks that must all run on one host. */
    Refusal tooFewSlotsOn(int host, long ranks);

    /** Refuses unless one rank fits for each of the entries, which are hosts. */
    default void requireRoomFor(List<Integer> hostOfRank) {
        int[] counts = new int[hostCount()];
        for (int host : hostOfRank) {
            counts[host]++;
        }
        for (int host = 0; host < counts.length; host++) {
            if (counts[host] > capacity(host)) {
                throw tooFewSlotsOn(host, counts[host]);
            }
        }
    }
}
