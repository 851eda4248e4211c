package dev.muster.itests.released;

import dev.muster.itests.support.Muster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The record of one release, which itests/released/record wrote. */
record Release(Path folder) {
    static final Path TOOLS = Muster.ROOT.resolve("itests/released");

    static List<Release> all() {
        return list(TOOLS.resolve("records")).stream().map(Release::new).toList();
    }

    /** The names in one of the record's folders. */
    List<String> names(String part) {
        return list(folder.resolve(part)).stream()
                .map(path -> path.getFileName().toString())
                .toList();
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    static List<Path> list(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}
