package dev.muster.sim.cluster;

import dev.muster.core.Bytes;
import dev.muster.core.Scratch;
import dev.muster.services.UserFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of all simulated nodes. Scratch folders are real, and last as long as the simulation. Users' files are discarded. */
public final class SimFiles implements Scratch, UserFiles {
    private @Nullable Path root;
    private int reserved;

    @Override
    public Path temporaryFolder() {
        if (root == null) {
            try {
                root = Files.createTempDirectory("muster-sim");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return root;
    }

    @Override
    public Path reserve(Path parent) {
        return temporaryFolder().resolve(Integer.toString(reserved++));
    }

    @Override
    public void create(Path folder) {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void removeAtEnd(Path file) {}

    @Override
    public OpenFile create(Bytes path) {
        return append(path);
    }

    @Override
    public OpenFile append(Bytes path) {
        return new OpenFile() {
            @Override
            public void write(Bytes data) {}

            @Override
            public void close() {}
        };
    }

    public void removeAll() {
        if (root != null) {
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
