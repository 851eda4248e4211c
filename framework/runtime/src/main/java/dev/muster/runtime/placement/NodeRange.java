package dev.muster.runtime.placement;

import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;

/** The value of {@code --nnodes}: on how few and how many of its hosts a job may run. */
public record NodeRange(int fewest, int most) {
    /** Reads {@code N} or {@code MIN:MAX}, or refuses. */
    public static NodeRange parse(String text) {
        if (text.strip().matches("[0-9]{1,7}(:[0-9]{1,7})?")) {
            String[] ends = text.strip().split(":", -1);
            NodeRange range = new NodeRange(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
            if (range.fewest > 0 && range.fewest <= range.most) {
                return range;
            }
        }
        throw new Refusal(
                "--nnodes cannot be '" + text + "'",
                "Give a number of hosts from 1 up, or a range with the lower first, such as 2:4.");
    }

    /** Returns the hosts that the job takes, in the order of the list. Those with the lowest load are preferred. */
    List<JobHosts.Share> choose(List<JobHosts.Share> offered, ToIntFunction<JobHosts.Share> load) {
        if (offered.size() <= most) {
            return offered;
        }
        List<Integer> positions = new ArrayList<>();
        for (int position = 0; position < offered.size(); position++) {
            positions.add(position);
        }
        positions.sort(Comparator.comparingInt(position -> load.applyAsInt(offered.get(position))));
        positions.subList(0, most).sort(null);
        List<JobHosts.Share> chosen = new ArrayList<>();
        for (int position : positions.subList(0, most)) {
            chosen.add(offered.get(position));
        }
        return chosen;
    }

    /** Refuses a job that has too few hosts to choose from. */
    void requireAvailable(int hosts) {
        if (hosts < fewest) {
            throw new Refusal(
                    "--nnodes " + this + " needs " + fewest + " hosts, and the job has " + hosts,
                    "Name more with --host or --hostfile, run inside a larger allocation, or lower --nnodes.");
        }
    }

    /** Refuses a job whose ranks fill too few of them. */
    void requireUsed(int hosts) {
        if (hosts < fewest) {
            throw new Refusal(
                    "--nnodes " + this + " needs " + fewest + " hosts, and the ranks are placed on " + hosts,
                    "Drop -n, spread the ranks with --ppn or --map-by node, or lower --nnodes.");
        }
    }

    @Override
    public String toString() {
        return fewest == most ? Integer.toString(most) : fewest + ":" + most;
    }
}
