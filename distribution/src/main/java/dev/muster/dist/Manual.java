package dev.muster.dist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** The pages of {@code docs/} as an installation holds them. */
final class Manual {
    private static final String FOLDER = "share/doc/muster/";

    private Manual() {}

    /** Writes the pages into the scratch folder, and returns the manual's files by their paths in an installation. */
    static Map<String, Path> prepare(Path docs, Path scratch) throws IOException {
        Map<String, Path> files = new TreeMap<>();
        for (String name : Inventory.filesIn(docs)) {
            if (name.endsWith(".md")) {
                Path page = scratch.resolve(name);
                Files.createDirectories(page.getParent());
                // People read these pages as plain text, where the comments for the tests would show.
                Files.writeString(page, Files.readString(docs.resolve(name)).replaceAll("(?m)^<!--.*-->\n", ""));
                files.put(FOLDER + name, page);
            } else if (name.endsWith(".svg")) {
                files.put(FOLDER + name, docs.resolve(name));
            }
        }
        return files;
    }
}
