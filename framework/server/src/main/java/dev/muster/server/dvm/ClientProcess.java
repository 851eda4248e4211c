package dev.muster.server.dvm;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.posix.child.Programs;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.Limit;
import dev.muster.posix.process.OtherProcess;
import dev.muster.server.job.Caller;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The process at the other end of a DVM's connection, as it stood at its first job. */
final class ClientProcess {
    private static final List<String> OF_THE_READER = List.of("/dev/fd/", "/dev/std", "/proc/self/");

    private final OtherProcess process;
    private final int umask;
    private final Map<Limit, Long> limits = new EnumMap<>(Limit.class);
    private final boolean joined;
    private @Nullable Environment environment;

    ClientProcess(int pid) {
        process = new OtherProcess(pid);
        umask = process.umask().orElseThrow(ClientProcess::hidden);
        for (Limit limit : Limit.values()) {
            limits.put(limit, process.softLimit(limit).orElseThrow(ClientProcess::hidden));
        }
        joined = process.hasJoinedStreams();
    }

    private static Refusal hidden() {
        return new Refusal(
                "the DVM cannot see the caller's process", "Call it from the container in which it was started.");
    }

    OtherProcess process() {
        return process;
    }

    int umask() {
        return umask;
    }

    boolean hasJoinedStreams() {
        return joined;
    }

    Environment environment() {
        if (environment == null) {
            environment = process.environment();
        }
        return environment;
    }

    Caller caller(boolean attached, boolean sharesInput) {
        return new Submitter(process.directory(), attached, sharesInput);
    }

    private final class Submitter implements Caller {
        private final Bytes folder;
        private final boolean attached;
        private final boolean sharesInput;

        Submitter(Bytes folder, boolean attached, boolean sharesInput) {
            this.sharesInput = sharesInput;
            this.folder = folder;
            this.attached = attached;
        }

        @Override
        public Bytes folder() {
            if (folder.indexOf('/', 0) != 0 || !Programs.isFolder(folder)) {
                throw new Refusal(
                        "the DVM cannot enter the caller's folder '" + folder + "'", "Change to a folder that exists.");
            }
            return folder;
        }

        @Override
        public int pid() {
            return process.pid();
        }

        @Override
        public Caller in(Bytes other, boolean ownInput) {
            return new Submitter(other, attached, sharesInput && ownInput);
        }

        @Override
        public int umask() {
            return umask;
        }

        @Override
        public long softLimit(Limit limit) {
            return requireNonNull(limits.get(limit));
        }

        @Override
        public OptionalInt terminalSize() {
            return attached ? process.terminalSize(StandardStreams.OUTPUT) : OptionalInt.empty();
        }

        @Override
        public boolean sharesInput() {
            return sharesInput;
        }

        /** Reading a pipe could hold up every job of the DVM. */
        @Override
        public String fileToRead(String kind, String name) {
            String path = FileNames.decode(
                    fileToWrite(Bytes.wrap(FileNames.encode(name))).toArray());
            Path file = FileNames.path(path);
            boolean special = Files.exists(file)
                    && !Files.isRegularFile(file)
                    && !Files.isDirectory(file)
                    && !name.equals("/dev/null");
            for (String start : OF_THE_READER) {
                special |= new File(path).getPath().startsWith(start);
            }
            if (special) {
                throw new Refusal(
                        "the " + kind + " " + name + " is not a regular file",
                        "A DVM reads no pipe or device. Save the text in a file, and name that.");
            }
            return new File(path).getPath();
        }

        @Override
        public Bytes fileToWrite(Bytes name) {
            return name.isEmpty() || name.at(0) == '/' ? name : Programs.resolve(folder(), name);
        }
    }
}
