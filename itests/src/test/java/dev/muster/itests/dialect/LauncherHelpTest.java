package dev.muster.itests.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.dialect.Dialect;
import dev.muster.dialect.hydra.HydraDialect;
import dev.muster.dialect.intel.IntelDialect;
import dev.muster.dialect.ompi.OmpiDialect;
import dev.muster.dialect.shared.Vocabulary;
import dev.muster.dialect.torchrun.TorchrunDialect;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each option that an installed launcher's help names, and each MCA parameter of its runtime, has a rule in its dialect. */
class LauncherHelpTest {
    /** The frameworks of ORTE and PRRTE. The others belong to the MPI library, or to the loading of components. */
    private static final String RUNTIME =
            "orte|prte|errmgr|ess|filem|grpcomm|hwloc|iof|odls|oob|plm|ras|regx|rmaps|rml|routed|rtc|schizo|snapc|sstore|state";

    @Test
    void optionsOfOpenMpi4() {
        // The topic "all" holds those of every other topic.
        String help = output(Needs.file("/usr/bin/mpirun.openmpi"), "--allow-run-as-root", "--help", "all");
        Set<String> options = spellings(found("(?m)^ {0,3}(-\\S+)", help));
        assertThat(options).hasSizeGreaterThan(150).contains("-H", "--np", "-am", "--xterm", "--use-regexp");
        // Muster reads this one itself, since it chooses the dialect. It gives each parameter to the dialect's rules.
        options.removeAll(Set.of("-mca", "--mca"));
        assertThat(withoutRule(new OmpiDialect(), options)).isEmpty();
    }

    /** Its mpirun runs prterun, and only the help of that lists options. */
    @Test
    void optionsOfOpenMpi5() {
        String help = output(Needs.peer("ompi5/bin/prterun"), "--help");
        // A long name goes on in the first cell of the next line.
        String firstCells = found("(?m)^\\| (.{20}[^|]*)", help)
                .map(String::strip)
                .map(cell -> cell.endsWith("-") ? cell : cell + "\n")
                .collect(Collectors.joining());
        Set<String> options = spellings(found("\"(-[\\w-]+)", firstCells));
        assertThat(options).hasSizeGreaterThan(60).contains("-x", "--np", "--prtemca", "--set-cwd-to-session-dir");
        assertThat(withoutRule(new OmpiDialect(), options)).isEmpty();
    }

    @Test
    void optionsOfHydra4() {
        assertThat(withoutRule(new HydraDialect(), hydraOptions(Needs.file("/usr/bin/mpiexec.mpich"))))
                .isEmpty();
    }

    @Test
    void optionsOfHydra5() {
        Set<String> options = hydraOptions(Needs.peer("mpich5/bin/mpiexec"));
        assertThat(options).contains("-rankmap");
        assertThat(withoutRule(new HydraDialect(), options)).isEmpty();
    }

    @Test
    void optionsOfIntelMpi() {
        Set<String> options = hydraOptions(Needs.peer("intel/bin/mpiexec"));
        assertThat(options).contains("-gtool", "-s");
        assertThat(withoutRule(new IntelDialect(), options)).isEmpty();
    }

    /** Its source is read, since it takes seconds to print its help, and that does not name the variables. */
    @Test
    void optionsAndVariablesOfTorchrun() {
        String locate = "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])";
        String torch = output(Needs.peer("ml/bin/python"), "-c", locate).strip();
        List<String> declarations = found(
                        "(?s)parser\\.add_argument\\((\\s+\"-.*?)help=", Run.read(Path.of(torch, "distributed/run.py")))
                .toList();
        Set<String> options = spellings(declarations.stream().flatMap(text -> found("\"(-[\\w-]+)\"", text)));
        assertThat(options).hasSizeGreaterThan(50).contains("-m", "--nproc_per_node", "--virtual-local-rank");
        assertThat(withoutRule(new TorchrunDialect(), options)).isEmpty();

        Vocabulary vocabulary = new Vocabulary("", new TorchrunDialect());
        assertThat(declarations.stream()
                        .filter(text -> text.matches("(?s).*action=(check_)?env.*"))
                        .flatMap(text -> found("\"--([\\w-]+)\"", text).limit(1))
                        .map(name -> "PET_" + name.replace('-', '_').toUpperCase(Locale.ROOT)))
                .hasSizeGreaterThan(25)
                .allMatch(variable -> vocabulary.variable(variable).isPresent(), "has a rule");
    }

    @Test
    void parametersOfOpenMpi4() {
        String info = output(Needs.file("/usr/bin/ompi_info"), "--all", "--parsable");
        Stream<String> names = found("(?m)^mca:(?:" + RUNTIME + "):\\w+:param:(\\w+):value:", info);
        assertParametersHaveRules("OMPI_MCA_", names, "rmaps_base_mapping_policy");
    }

    @Test
    void parametersOfOpenMpi5() {
        String info = output(Needs.peer("ompi5/bin/prte_info"), "--all");
        Stream<String> names = found("MCA (?:" + RUNTIME + ")(?: \\w+)?:\\s+\"(\\w+)\"\\s+\\(current", info);
        assertParametersHaveRules("PRTE_MCA_", names, "rmaps_default_mapping_policy");
    }

    @Test
    void anOptionOfAnotherLauncherIsReported() {
        assertThat(withoutRule(new OmpiDialect(), Set.of("-genvlist"))).containsExactly("-genvlist");
    }

    @Test
    void aParameterThatOnlyTheRuleForTheRestMatchesIsReported() {
        assertThat(passedOver(Stream.of("OMPI_MCA_orte_novel", "PRTE_MCA_novel", "OMPI_MCA_plm_rsh_agent")))
                .containsExactly("OMPI_MCA_orte_novel", "PRTE_MCA_novel");
    }

    private static void assertParametersHaveRules(String prefix, Stream<String> found, String known) {
        Set<String> names = found.collect(Collectors.toCollection(TreeSet::new));
        assertThat(names).hasSizeGreaterThan(100).contains(known);
        assertThat(passedOver(names.stream().map(name -> prefix + name))).isEmpty();
    }

    /** A rule for all the rest that holds only in the dialect lets an inherited variable pass when no dialect is chosen. */
    private static List<String> passedOver(Stream<String> variables) {
        Vocabulary vocabulary = new Vocabulary("ompi", new OmpiDialect());
        return variables
                .filter(name -> vocabulary
                        .variable(name)
                        .map(rule -> Vocabulary.refusesWithTheRest(rule, name) && rule.isOnlyInDialect())
                        .orElse(true))
                .toList();
    }

    private static Set<String> hydraOptions(String mpiexec) {
        Set<String> options = spellings(found("(?m)^ {4}(-\\S+)", output(mpiexec, "-help")));
        assertThat(options).hasSizeGreaterThan(35).contains("-genv", "-np", "-disable-x", "-usize");
        return options;
    }

    private static List<String> withoutRule(Dialect dialect, Set<String> options) {
        Vocabulary vocabulary = new Vocabulary("", dialect);
        return options.stream()
                .filter(option ->
                        vocabulary.option(Vocabulary.withoutDashes(option)).isEmpty())
                .toList();
    }

    /** Takes groups of synonyms, such as "-n/-np" and "-H|--host". */
    private static Set<String> spellings(Stream<String> groups) {
        return groups.flatMap(Pattern.compile("[|/]")::splitAsStream).collect(Collectors.toCollection(TreeSet::new));
    }

    private static Stream<String> found(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    }

    private static String output(String... command) {
        Run.Result result = Run.toEnd(command);
        return result.out() + result.err();
    }
}
