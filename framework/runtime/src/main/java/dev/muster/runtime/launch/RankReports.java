package dev.muster.runtime.launch;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.runtime.summary.HostNames;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Gathers the texts that ranks' libraries have for the user, and prints each once, with the ranks that sent it. */
final class RankReports {
    /** How long a text waits for other ranks to send it too, unless the ranks end first. */
    static final Duration GATHERING = Duration.ofMillis(500);

    private static final int MAX_WAITING = 64;
    private static final int MAX_REMEMBERED = 256;

    private record Report(String text, Set<Integer> ranks) {}

    private final Loop loop;
    private final IntFunction<String> hostOfRank;
    private final Consumer<String> say;
    private final Map<String, Report> waiting = new LinkedHashMap<>();
    private final LinkedHashSet<String> printed = new LinkedHashSet<>();
    private Loop.@Nullable Timer timer;

    RankReports(Loop loop, IntFunction<String> hostOfRank, Consumer<String> say) {
        this.loop = loop;
        this.hostOfRank = hostOfRank;
        this.say = say;
    }

    void add(int rank, String topic, String text) {
        waiting.computeIfAbsent(topic, _ -> new Report(text, new HashSet<>()))
                .ranks
                .add(rank);
        if (waiting.size() >= MAX_WAITING) {
            flush();
        } else if (timer == null) {
            timer = loop.after(GATHERING, this::flush);
        }
    }

    void flush() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
        waiting.forEach(this::print);
        waiting.clear();
    }

    private void print(String topic, Report report) {
        Set<String> hosts = new HashSet<>();
        report.ranks.forEach(rank -> hosts.add(hostOfRank.apply(rank)));
        String who = Ranges.of(report.ranks).named("rank") + " on " + HostNames.sorted(hosts);
        if (printed.add(topic)) {
            say.accept(who + " reported:\n" + report.text.stripTrailing());
        } else {
            say.accept(who + " reported again: " + firstWords(report.text));
        }
        if (printed.size() > MAX_REMEMBERED) {
            printed.removeFirst();
        }
    }

    /** Open MPI's texts begin with a line of dashes. */
    private static String firstWords(String text) {
        return text.lines()
                .filter(line -> line.chars().anyMatch(Character::isLetterOrDigit))
                .findFirst()
                .orElse("")
                .strip();
    }
}
