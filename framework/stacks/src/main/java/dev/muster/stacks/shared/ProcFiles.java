package dev.muster.stacks.shared;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Reads /proc, where whatever is gone or forbidden is empty. */
final class ProcFiles {
    private ProcFiles() {}

    static String text(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    static String link(String file) {
        try {
            return Files.readSymbolicLink(Path.of(file)).toString();
        } catch (IOException e) {
            return "";
        }
    }

    static List<String> list(String folder) {
        return List.of(Objects.requireNonNullElse(new File(folder).list(), new String[0]));
    }
}
