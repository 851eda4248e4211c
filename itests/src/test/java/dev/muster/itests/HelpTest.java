package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What Muster says of itself, and the pages that are made from it. */
class HelpTest {
    private static final String MANUAL = "distribution/src/main/archive/share/man/man1/muster.1";
    private static final Muster MUSTER = Muster.local();

    static List<String> commands() {
        return Pattern.compile("(?m)^ +([a-z-]+)  ")
                .matcher(MUSTER.run("--help").success())
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    static Stream<String> commandsAndTheDaemon() {
        return Stream.concat(commands().stream(), Stream.of("daemon"));
    }

    @Test
    void theOverviewListsEveryCommand() {
        assertThat(MUSTER.run("nonsense").failure(125))
                .contains("The commands are: " + String.join(", ", commands()) + ".");
    }

    @ParameterizedTest
    @MethodSource("commandsAndTheDaemon")
    void everyCommandAnswersHelpAndVersionWhateverTheParameters(String command) {
        Muster misconfigured = MUSTER.env("MUSTER_MCA_routed", "nonsense");
        assertThat(misconfigured.run(command, "--help").success())
                .startsWith("Usage: muster " + command)
                .contains("--version");
        assertThat(misconfigured.run(command, "--version").success()).matches("muster \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @Test
    void theHelpOfRunOpensWithExamplesAndHasEachOptionUnderATask() {
        String[] paragraphs = MUSTER.run("run", "--help").success().split("\n\n", -1);
        assertThat(paragraphs[1].lines()).hasSize(3).allMatch(line -> line.startsWith("  muster run "));
        assertThat(paragraphs).anyMatch(text -> text.startsWith("Surviving failures:\n  --max-restarts K "));
        assertThat(paragraphs[paragraphs.length - 1]
                        .lines()
                        .map(line -> line.strip().split(" ", 2)[0]))
                .as("a new option needs a section in HelpText")
                .containsExactly("Other", "--allow-run-as-root", "--help", "--version");
    }

    @Test
    void helpTakesACommand() {
        assertThat(MUSTER.run("help", "kill").success())
                .isEqualTo(MUSTER.run("kill", "-h").success());
    }

    @Test
    void theReferencesAndTheManualPageAreUpToDate(@TempDir Path folder) {
        Needs.file("/usr/bin/python3");
        MUSTER.in(Muster.ROOT)
                .env("OUT", folder)
                .shell("docs/generate muster \"$OUT\"")
                .success();
        for (String page :
                List.of("docs/reference/parameter-reference.md", "docs/reference/dialect-reference.md", MANUAL)) {
            assertThat(Muster.ROOT.resolve(page))
                    .as("%s is out of date: run docs/generate", page)
                    .hasSameTextualContentAs(folder.resolve(page));
        }
    }

    @Test
    void manFindsThePageByPathAndShowsEachCommandWithItsOptions() {
        Needs.file("/usr/bin/groff");
        Needs.file("/usr/bin/mandb");
        String page = MUSTER.shell("man --warnings=w muster").success();
        for (String command : commands()) {
            String section = page.split("\n   muster " + command + "\n", 2)[1].split("\n {0,3}\\S", 2)[0];
            Pattern.compile("(?m)^  (?!--help|--version)(-\\S+)")
                    .matcher(MUSTER.run(command, "--help").success())
                    .results()
                    .forEach(option -> assertThat(section.split("[\\s,.]+", -1)).contains(option.group(1)));
        }
    }
}
