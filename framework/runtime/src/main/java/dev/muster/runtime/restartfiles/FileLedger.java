package dev.muster.runtime.restartfiles;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Ranges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * On the head: what the daemons of one launch have seen of its restart files, and so whether these make a set. A daemon
 * sees what is written on its own machine. A file is <em>fresh</em> if it has been finished since the last snapshot.
 */
public final class FileLedger {
    /**
     * The files of a snapshot.
     *
     * @param finishes by name and then by daemon, how often each fresh file has been finished
     * @param holders by name, the daemon that copies it
     * @param newest the file that was finished last, of those that match the first pattern
     */
    public record FileSet(Map<String, Map<Integer, Integer>> finishes, Map<String, Integer> holders, String newest) {}

    private static final class WatchedFile {
        final Set<Integer> writers = new HashSet<>();
        final TreeMap<Integer, Integer> finishes = new TreeMap<>();
        boolean cutShort;
        boolean removed;
        int holder;
        long order;
        /** The last snapshot in which it was fresh. */
        long generation;

        int count() {
            return removed ? 0 : finishes.values().stream().reduce(0, Math::max);
        }
    }

    private final List<FilePattern> patterns;
    private final int ranks;
    private final Map<String, WatchedFile> files = new TreeMap<>();
    /** The files that are expected to be written again together. */
    private final Set<String> known;

    private final Set<Integer> retired = new HashSet<>();
    private long order;
    private long generation;
    private int lastSize;

    /** {@code restored} are the files of the snapshot from which the launch starts. */
    public FileLedger(List<FilePattern> patterns, int ranks, Collection<String> restored) {
        this.patterns = patterns;
        this.ranks = ranks;
        known = new TreeSet<>(restored);
    }

    public void changed(int daemon, String name, FileChange change) {
        WatchedFile file = files.computeIfAbsent(name, _ -> new WatchedFile());
        for (int other : retired) {
            if (other != daemon) {
                file.writers.remove(other);
                file.finishes.remove(other);
            }
        }
        file.removed = change == FileChange.REMOVED;
        file.cutShort = change == FileChange.CUT_SHORT;
        switch (change) {
            case WRITING, CUT_SHORT -> file.writers.add(daemon);
            case REMOVED -> file.writers.remove(daemon);
            case CLOSED, RENAMED -> {
                file.writers.remove(daemon);
                file.finishes.merge(daemon, 1, Integer::sum);
                file.holder = file.finishes.firstKey();
                file.order = ++order;
            }
        }
    }

    /** The daemon's ranks have all ended well. It follows the files no further, so others' news replaces its own. */
    public void retire(int daemon) {
        retired.add(daemon);
    }

    public List<String> fresh() {
        return files.keySet().stream().filter(name -> count(name) > 0).toList();
    }

    private int count(String name) {
        WatchedFile file = files.get(name);
        return file == null ? 0 : file.count();
    }

    /** How often the fresh files have been finished. */
    public IntSummaryStatistics counts() {
        return fresh().stream().mapToInt(this::count).summaryStatistics();
    }

    /** Says why the fresh files are no set yet. */
    public Optional<String> obstacle() {
        for (Map.Entry<String, WatchedFile> entry : files.entrySet()) {
            if (!entry.getValue().writers.isEmpty()) {
                return Optional.of("'" + entry.getKey() + "' "
                        + (entry.getValue().cutShort
                                ? "was closed as a rank failed, and may be cut short"
                                : "is still open for writing"));
            }
        }
        List<String> fresh = fresh();
        for (FilePattern pattern : patterns) {
            BitSet missing = new BitSet();
            missing.set(0, pattern.isPerRank() ? ranks : 1);
            fresh.stream().filter(pattern::matches).forEach(name -> missing.clear(pattern.rankIn(name)));
            if (!missing.isEmpty()) {
                String whose = Ranges.of(missing.stream().toArray()).named("rank");
                return Optional.of(
                        "no new file matches '" + pattern + "'" + (pattern.isPerRank() ? " for " + whose : ""));
            }
            Ranges behind = pattern.isPerRank() ? oneStepBehind(pattern, fresh) : Ranges.NONE;
            if (!behind.isEmpty()) {
                return Optional.of("'" + pattern + "' is one step behind for " + behind.named("rank"));
            }
        }
        // A file that the others have passed twice is no longer part of the set.
        List<String> again = fresh.stream().filter(known::contains).toList();
        if (again.stream().noneMatch(name -> count(name) == 1)) {
            return Optional.empty();
        }
        Set<String> series = newSeries(fresh);
        return known.stream()
                .filter(name -> count(name) == 0 && !series.contains(withoutNumbers(name)))
                .findFirst()
                .map(name -> "'" + again.getFirst() + "' has been written again, and '" + name + "' has not");
    }

    /** A step that got no snapshot leaves every rank with a fresh file, while only some may have written the next. */
    private Ranges oneStepBehind(FilePattern pattern, List<String> fresh) {
        List<String> names = fresh.stream().filter(pattern::matches).toList();
        String latest = pattern.withoutRank(
                Collections.max(names, Comparator.comparingLong(name -> requireNonNull(files.get(name)).order)));
        String series = withoutNumbers(latest);
        Map<Integer, Integer> writes = new TreeMap<>();
        for (String name : names) {
            String step = pattern.withoutRank(name);
            if (withoutNumbers(step).equals(series)) {
                writes.merge(pattern.rankIn(name), step.equals(latest) ? count(name) : 0, Integer::sum);
            }
        }
        int most = Collections.max(writes.values());
        writes.values().removeIf(count -> count != most - 1);
        return Ranges.of(writes.keySet());
    }

    /** The files that are open for writing, or may be cut short. */
    public List<String> unfinished() {
        return files.entrySet().stream()
                .filter(entry -> !entry.getValue().writers.isEmpty())
                .map(Map.Entry::getKey)
                .toList();
    }

    private Set<String> newSeries(List<String> fresh) {
        Set<String> series = new HashSet<>();
        fresh.stream().filter(name -> !known.contains(name)).forEach(name -> series.add(withoutNumbers(name)));
        return series;
    }

    private static String withoutNumbers(String name) {
        return name.replaceAll("[0-9]+", "0");
    }

    /** Whether the fresh files look complete although the program may have been stopped while it wrote them. */
    public boolean looksComplete() {
        List<String> fresh = fresh();
        IntSummaryStatistics counts = counts();
        return counts.getMin() == counts.getMax()
                && ((lastSize > 0 && fresh.size() >= lastSize)
                        || fresh.stream().allMatch(name -> known.contains(name) || isSpelledOut(name)));
    }

    private boolean isSpelledOut(String name) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(name) && pattern.spellsOut(name));
    }

    /** Returns the finished files, but for those of a series that are older than the last snapshot. There is no obstacle. */
    public FileSet choose() {
        Set<String> series = newSeries(fresh());
        Map<String, Map<Integer, Integer>> finishes = new TreeMap<>();
        Map<String, Integer> holders = new TreeMap<>();
        String newest = "";
        long highest = 0;
        for (String name : new ArrayList<>(files.keySet())) {
            WatchedFile file = requireNonNull(files.get(name));
            if (file.count() > 0) {
                finishes.put(name, Map.copyOf(file.finishes));
                if (file.order > highest && patterns.getFirst().matches(name)) {
                    highest = file.order;
                    newest = name;
                }
            } else if (file.removed || (file.generation < generation && series.contains(withoutNumbers(name)))) {
                files.remove(name);
                continue;
            }
            holders.put(name, file.holder);
        }
        return new FileSet(finishes, holders, newest);
    }

    /** The set has been copied. What has been finished since it was chosen stays fresh. */
    public void taken(FileSet set) {
        generation++;
        lastSize = set.finishes().size();
        if (set.finishes().keySet().stream().anyMatch(known::contains)) {
            known.clear();
        }
        known.addAll(set.finishes().keySet());
        set.finishes().forEach((name, counts) -> {
            WatchedFile file = requireNonNull(files.get(name));
            file.generation = generation;
            counts.forEach((daemon, count) ->
                    file.finishes.computeIfPresent(daemon, (_, now) -> now > count ? now - count : null));
        });
    }

    /** Whether no file has matched so far. */
    public boolean isEmpty() {
        return files.isEmpty() && generation == 0;
    }
}
