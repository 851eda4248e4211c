package dev.muster.itests.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.dialect.shared.Vocabulary;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the reference of dialects is made from: the rules as {@code muster info} lists them, and the table of srun's options. */
class ReferenceTest {
    private static final Muster MUSTER = Muster.local();
    private static final String OPTION = "(?<![\\w'-])(--?[A-Za-z][\\w-]*)";
    private static final String OTHER_COMMAND = "\\b(gdb|xterm) -.*? PROGRAM";

    /** Parameters of Open MPI's library, which Muster passes on. */
    private static final String OF_THE_LIBRARY = "o?mpi_.*|accelerator";

    private static final Syntax OF_A_JOB = JobLine.empty("run", List.of()).syntax();

    private static Set<String> inHelp;
    private static Set<String> parameters;

    @BeforeAll
    static void askMuster() {
        String help = MUSTER.shell("for command in run map; do muster $command --help; done")
                .success();
        inHelp = found("(?m)^  (-\\S+)", help).collect(Collectors.toSet());
        parameters = found("(?m)^ {2,4}(\\S+) = ", MUSTER.run("info").success()).collect(Collectors.toSet());
    }

    private static Stream<String> found(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    }

    /** Returns the options and parameters that a text names and Muster lacks. Capitals stand for any name. */
    private static List<String> missingFrom(String text) {
        return Stream.concat(
                        found(OPTION, text.replaceAll(OTHER_COMMAND, "")).filter(option -> !isOption(option)),
                        found("--mca ([a-z][a-z0-9_]*)\\b", text)
                                .filter(name -> !parameters.contains(name) && !name.matches(OF_THE_LIBRARY)))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static boolean isOption(String name) {
        Bytes value = Bytes.utf8("1");
        return inHelp.contains(name)
                || OF_A_JOB.next(List.of(Bytes.utf8(name), value, value)).isPresent();
    }

    @Test
    void theCheckFindsWhatMusterLacks() {
        assertThat(missingFrom("Use --bind-too, -np or --mca plm_ssh_agnt X, and --mca plm ssh with a built-in one."))
                .containsExactly("--bind-too", "plm_ssh_agnt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ompi", "hydra", "intel", "pals", "torchrun"})
    void theRulesNameOnlyWhatExists(String dialect) {
        List<JsonObject> rules = JsonParser.parseString(
                        MUSTER.run("info", "--json", "dialect", dialect).success())
                .getAsJsonObject()
                .getAsJsonArray("components")
                .get(0)
                .getAsJsonObject()
                .getAsJsonArray("rules")
                .asList()
                .stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
        assertThat(rules).isNotEmpty();
        // A text may speak of the launcher's other options. That a rule adds none of those is tested in cli.
        Set<String> own = rules.stream()
                .flatMap(rule -> rule.getAsJsonArray("names").asList().stream())
                .map(name -> Vocabulary.withoutDashes(name.getAsString()))
                .collect(Collectors.toSet());
        List<String> faults = new ArrayList<>();
        for (JsonObject rule : rules) {
            for (String name : missingFrom(rule.get("text").getAsString())) {
                if (!name.startsWith("-") || !own.contains(Vocabulary.withoutDashes(name))) {
                    faults.add(rule.get("names") + " names " + name);
                }
            }
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void infoListsTheRulesOfADialectThatIsNamed() {
        assertThat(MUSTER.run("info", "dialect", "hydra").success())
                .containsPattern("(?m)^options$")
                .containsPattern("(?m)^  -iface \\S+ +honoured: .*oob_tcp_if_include")
                .containsPattern("(?m)^  HYDRA_HOST_FILE\\S* .*honoured: ");
        assertThat(MUSTER.run("info", "dialect").success()).doesNotContain("honoured");
    }

    private static Stream<String> columnOfSrunsTable(int column) {
        return Run.read(Muster.ROOT.resolve("components/plm-slurm/srun-options.tsv"))
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split("\t", -1)[column]);
    }

    @Test
    void srunsTableNamesOnlyWhatExists() {
        assertThat(columnOfSrunsTable(1).flatMap(text -> missingFrom(text).stream()))
                .isEmpty();
    }

    @Test
    void srunsTableHasEachOptionOfTheInstalledSrunOnce(@TempDir Path folder) throws IOException {
        // Without a configuration, srun would search the DNS for one.
        Path configuration =
                Files.writeString(folder.resolve("slurm.conf"), "ClusterName=c\nSlurmctldHost=localhost\n");
        String help = MUSTER.env("SLURM_CONF", configuration)
                .shell(Needs.file("/usr/bin/srun") + " --help")
                .success();
        Stream<String> inHelpOfSrun = found("(?m)^ {2,6}((-\\w,? +)?--[\\w-]+)", help);
        // The manual has a few more. A system may be installed without manuals.
        String manual = MUSTER.shell("zcat /usr/share/man/man1/srun.1.gz 2>/dev/null | sed 's/\\\\f.//g; s/\\\\//g'")
                .success();
        List<String> options = Stream.concat(inHelpOfSrun, found("(?m)^\\.TP\n((-\\w, )?--[\\w-]+)", manual))
                .flatMap(line -> found(OPTION, line))
                .toList();
        assertThat(options).hasSizeGreaterThan(100);
        assertThat(columnOfSrunsTable(0).flatMap(names -> found(OPTION, names)))
                .doesNotHaveDuplicates()
                .containsAll(options);
    }
}
