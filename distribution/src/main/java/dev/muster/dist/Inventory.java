package dev.muster.dist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The list of the files that an installation was made with, which tells them from what was put there since. */
final class Inventory {
    private static final String FILE = "lib/inventory";

    private Inventory() {}

    static void write(Path home) throws IOException {
        Files.write(home.resolve(FILE), filesIn(home));
    }

    static List<String> read(Path home) throws IOException {
        return Files.readAllLines(home.resolve(FILE));
    }

    /** Returns a file in the folder that somebody has added or changed. Start-up caches can be made again. */
    static Optional<String> foreignFile(Path folder) throws IOException {
        Path list = folder.resolve(FILE);
        if (!Files.exists(list)) {
            try (Stream<Path> entries = Files.list(folder)) {
                return entries.map(entry -> entry.getFileName().toString())
                        .sorted()
                        .findFirst();
            }
        }
        Set<String> made = new HashSet<>(read(folder));
        made.add(FILE);
        FileTime madeAt = Files.getLastModifiedTime(list);
        for (String name : filesIn(folder)) {
            boolean changed = Files.getLastModifiedTime(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)
                            .compareTo(madeAt)
                    > 0;
            if ((changed || !made.contains(name)) && !name.startsWith("lib/cache/")) {
                return Optional.of(name);
            }
        }
        return Optional.empty();
    }

    /** Relative to the folder, links too. */
    static List<String> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> !Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS))
                    .map(file -> folder.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }
}
