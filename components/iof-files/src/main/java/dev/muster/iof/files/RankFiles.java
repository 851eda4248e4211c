package dev.muster.iof.files;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.RankPattern;
import dev.muster.services.UserFiles;
import dev.muster.services.UserFiles.OpenFile;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ranks' files, of which those used last are kept open. Its calls block, and refuse what fails. */
final class RankFiles {
    private final UserFiles files;
    private final String option;

    /** By channel and rank. A stream that goes to no file is missing. */
    private final Map<Output.Channel, Map<Integer, Bytes>> paths = new EnumMap<>(Output.Channel.class);

    private final Set<Bytes> named = new HashSet<>();

    private final SequencedMap<Bytes, OpenFile> open = new LinkedHashMap<>();

    private RankFiles(UserFiles files, OutputRequest request) {
        this.files = files;
        option = request.filePrefix().isPresent() ? "--output-filename" : "--stdout-file or --stderr-file";
    }

    /** Makes the folders and every file, which is empty unless the job is resumed or shares it with the job that spawned it. */
    static RankFiles create(UserFiles files, OutputRequest request) {
        RankFiles made = new RankFiles(files, request);
        made.name(request, Ranges.below(request.namespace().size())).run();
        return made;
    }

    /** Names the files of these ranks without blocking, and returns the task that makes those that are new. */
    Runnable name(OutputRequest request, Ranges ranks) {
        Map<Bytes, Boolean> keptByPath = new LinkedHashMap<>();
        for (Output.Channel channel : Output.Channel.values()) {
            RankPattern pattern = pattern(request, channel);
            if (pattern == null) {
                continue;
            }
            Map<Integer, Bytes> names = paths.computeIfAbsent(channel, _ -> new HashMap<>());
            for (int rank : ranks.toArray()) {
                names.remove(rank);
                if (request.goesToFile(rank, channel)) {
                    Bytes path = pattern.fill(request, rank, channel);
                    names.put(rank, path);
                    if (named.add(path)) {
                        keptByPath.put(path, request.resumed() || (request.number() > 1 && !pattern.tellsJobsApart()));
                    }
                }
            }
        }
        return () -> keptByPath.forEach(this::make);
    }

    private static @Nullable RankPattern pattern(OutputRequest request, Output.Channel channel) {
        if (request.filePrefix().isEmpty()) {
            return request.layout().file(channel).orElse(null);
        }
        Bytes prefix = RankPattern.quote(request.filePrefix().get());
        return RankPattern.parse(prefix.concat(Bytes.utf8(".{job}.{padded_rank}")), RankPattern.Purpose.FILE);
    }

    private void make(Bytes path, boolean kept) {
        makeRoom();
        try {
            open.put(path, kept ? files.append(path) : files.create(path));
        } catch (IOException e) {
            close();
            throw new Refusal(
                    "cannot create " + path + ": " + e.getMessage(),
                    "Give " + option + " a name in a folder that you can write to.");
        }
    }

    /** Returns null for a stream that goes to no file. It does not block. */
    @Nullable
    Bytes path(int rank, Output.Channel channel) {
        Map<Integer, Bytes> names = paths.get(channel);
        return names == null ? null : names.get(rank);
    }

    void append(Bytes path, Bytes data) {
        try {
            OpenFile file = open.get(path);
            if (file == null) {
                makeRoom();
                file = files.append(path);
            }
            open.putLast(path, file);
            file.write(data);
        } catch (IOException e) {
            throw lost(path, e);
        }
    }

    void close() {
        if (!open.isEmpty()) {
            try {
                closeOldest();
            } finally {
                close();
            }
        }
    }

    private void makeRoom() {
        if (open.size() == UserFiles.MAX_OPEN) {
            closeOldest();
        }
    }

    private void closeOldest() {
        Map.Entry<Bytes, OpenFile> oldest = requireNonNull(open.pollFirstEntry());
        try {
            oldest.getValue().close();
        } catch (IOException e) {
            throw lost(oldest.getKey(), e);
        }
    }

    private Refusal lost(Bytes path, IOException reason) {
        return new Refusal(
                "cannot write to " + path + ": " + reason.getMessage(),
                "Output was lost. Free some room, or give " + option + " another place.");
    }
}
