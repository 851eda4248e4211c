package dev.muster.iof.files;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.iof.OutputRequest;
import dev.muster.services.UserFiles;
import dev.muster.services.UserFiles.OpenFile;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/** The ranks' files, of which those used last are kept open. Its calls block, and refuse what fails. */
final class RankFiles {
    private final UserFiles files;
    private final Bytes prefix;
    private final int job;
    private final int digits;
    private final SequencedMap<Integer, OpenFile> open = new LinkedHashMap<>();

    private RankFiles(UserFiles files, Bytes prefix, OutputRequest request) {
        this.files = files;
        this.prefix = prefix;
        this.job = request.number();
        this.digits = Integer.toString(request.namespace().size()).length();
    }

    /** Makes the folders, and a file for every rank, which is empty unless the job is resumed. */
    static RankFiles create(UserFiles files, Bytes prefix, OutputRequest request) {
        RankFiles made = new RankFiles(files, prefix, request);
        for (int rank = 0; rank < request.namespace().size(); rank++) {
            made.makeRoom();
            try {
                made.open.put(rank, request.resumed() ? files.append(made.path(rank)) : files.create(made.path(rank)));
            } catch (IOException e) {
                made.close();
                throw new Refusal(
                        "cannot create " + made.path(rank) + ": " + e.getMessage(),
                        "Give --output-filename a prefix in a folder that you can write to.");
            }
        }
        return made;
    }

    void append(int rank, Bytes data) {
        try {
            OpenFile file = open.get(rank);
            if (file == null) {
                makeRoom();
                file = files.append(path(rank));
            }
            open.putLast(rank, file);
            file.write(data);
        } catch (IOException e) {
            throw lost(rank, e);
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
        Map.Entry<Integer, OpenFile> oldest = requireNonNull(open.pollFirstEntry());
        try {
            oldest.getValue().close();
        } catch (IOException e) {
            throw lost(oldest.getKey(), e);
        }
    }

    private Bytes path(int rank) {
        String number = Integer.toString(rank);
        return prefix.concat(Bytes.utf8("." + job + "." + "0".repeat(digits - number.length()) + number));
    }

    private Refusal lost(int rank, IOException reason) {
        return new Refusal(
                "cannot write to " + path(rank) + ": " + reason.getMessage(),
                "Output was lost. Free some room, or give --output-filename another place.");
    }
}
