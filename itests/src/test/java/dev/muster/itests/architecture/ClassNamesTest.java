package dev.muster.itests.architecture;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A name in a stack trace or in the docs leads to one file. This reads the sources, since not all become bundles. */
class ClassNamesTest {
    private static final PathMatcher MAIN_SOURCE =
            FileSystems.getDefault().getPathMatcher("glob:{framework/*,components/*,distribution}/src/main/**.java");

    @Test
    void noClassNameOccursTwiceInTheMainSource() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String folder : List.of("framework", "components", "distribution/src")) {
            try (Stream<Path> files = Files.walk(Muster.ROOT.resolve(folder))) {
                files.map(Muster.ROOT::relativize)
                        .filter(file -> MAIN_SOURCE.matches(file) && !file.endsWith("package-info.java"))
                        .forEach(sources::add);
            }
        }
        Map<Path, List<Path>> byName = sources.stream().collect(groupingBy(Path::getFileName));
        assertThat(byName).containsKey(Path.of("Node.java"));
        assertThat(byName.values().stream().filter(files -> files.size() > 1))
                .as("classes that share a name")
                .isEmpty();
    }
}
