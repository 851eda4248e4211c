package dev.muster.server.node;

import dev.muster.core.Bytes;
import dev.muster.files.PathBytes;
import dev.muster.runtime.stall.FileStamps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Reads the times and sizes of this machine's files. */
final class RealFileStamps implements FileStamps {
    @Override
    public Optional<Stamp> of(Bytes path) {
        try {
            BasicFileAttributes file =
                    Files.readAttributes(PathBytes.resolve(Path.of("/"), path), BasicFileAttributes.class);
            Instant changed = file.lastModifiedTime().toInstant();
            return Optional.of(new Stamp(
                    file.fileKey() + " " + file.size() + " " + changed, Duration.between(changed, Instant.now())));
        } catch (IOException e) {
            // The program may make it later.
            return Optional.empty();
        }
    }
}
