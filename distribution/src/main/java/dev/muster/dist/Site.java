package dev.muster.dist;

import dev.muster.core.TextFile;
import dev.muster.mca.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a site file asks for. Each entry keeps its line, for refusals.
 *
 * @param without names of built-in bundles
 * @param modules of the JDK, for the runtime
 */
record Site(
        List<Entry> features,
        List<Entry> bundles,
        List<Entry> without,
        Optional<Entry> hostfile,
        boolean jlink,
        List<Entry> modules,
        List<Setting> defaults,
        List<Setting> locked) {
    record Entry(String text, TextFile.Line line) {
        /** Relative to the file that names it. */
        Path path() {
            return Path.of(line.file()).resolveSibling(text);
        }
    }
}
