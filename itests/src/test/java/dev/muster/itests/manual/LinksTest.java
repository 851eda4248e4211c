package dev.muster.itests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinksTest {
    private static final Path DOCS = Muster.ROOT.resolve("docs");
    private static final Path INSTALLED = Muster.HOME.resolve("share/doc/muster");
    private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    @Test
    void noLinkIsDeadInTheSourceOrInAnInstallation() throws IOException {
        assertThat(deadLinks(Muster.ROOT.resolve("README.md"))).isEmpty();
        assertThat(Stream.concat(pages(DOCS).stream(), pages(INSTALLED).stream())
                        .flatMap(page -> deadLinks(page).stream()))
                .isEmpty();
    }

    @Test
    void anInstallationHasEveryPageWithoutTheCommentsForTests() throws IOException {
        assertThat(pages(INSTALLED).stream().map(INSTALLED::relativize))
                .containsExactlyElementsOf(
                        pages(DOCS).stream().map(DOCS::relativize).toList());
        assertThat(Run.read(INSTALLED.resolve("guides/tutorial.md")))
                .contains("$ muster run")
                .doesNotContain("<!--");
    }

    @Test
    void theIndexLeadsToEveryPage() throws IOException {
        List<Path> listed = Stream.of(DOCS.resolve("README.md"), DOCS.resolve("internals/frameworks.md"))
                .flatMap(index -> links(index).stream().map(index::resolveSibling))
                .toList();
        assertThat(pages(DOCS)).filteredOn(page -> !listed.contains(page)).containsExactly(DOCS.resolve("README.md"));
    }

    @Test
    void aMissingPageOrHeadingIsFound(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("a.md"), """
                # The `--tty` option
                [1](a.md) [2](#the---tty-option) [3](b.md) [4](a.md#a-comment)
                ```sh
                # a comment
                ```
                """);
        assertThat(deadLinks(page)).containsExactly(page + ": b.md", page + ": a.md#a-comment");
    }

    private static List<Path> pages(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    private static List<String> deadLinks(Path page) {
        List<String> dead = new ArrayList<>();
        for (String link : links(page)) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
                dead.add(page + ": " + link);
            }
        }
        return dead;
    }

    private static List<String> links(Path page) {
        return matches(LINK, page);
    }

    /** They are made from the headings as GitHub makes them. */
    private static List<String> anchors(Path page) {
        return matches(HEADING, page).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w\\- ]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static List<String> matches(Pattern pattern, Path page) {
        String prose = Run.read(page).replaceAll("(?ms)^```.*?^```", "");
        return pattern.matcher(prose).results().map(match -> match.group(1)).toList();
    }
}
