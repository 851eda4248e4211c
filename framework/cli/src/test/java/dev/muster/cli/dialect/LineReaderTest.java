package dev.muster.cli.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.PlacementOption;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.core.TextFile;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.ShellWords;
import dev.muster.dialect.Use;
import dev.muster.dialect.Watches;
import dev.muster.mca.Setting;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How any dialect is chosen and applied, shown with two small ones. */
class LineReaderTest {
    @Provides(framework = Dialect.FRAMEWORK, name = "one", priority = 2)
    @Watches(prefixes = {"ONE_", "OMPI_MCA_one_"})
    private static final class One implements Dialect {
        @Override
        public String launcher() {
            return "the first launcher";
        }

        @Override
        public List<Rule> rules() {
            return List.of(
                    Rule.option("-label").means("--tag-output"),
                    Rule.option("-N").takes("COUNT").means("-n {COUNT}"),
                    Rule.option("-spread").means("--map-by node"),
                    Rule.option("-quiet").accepted("Muster says little."),
                    Rule.option("-window").refused("Use --output-filename."),
                    Rule.option("-special").onlyInDialect().means("--nolocal"),
                    Rule.option("-level").mayTake("N", "[0-9]+").accepted("It only logs."),
                    Rule.option("-set").takes("NAME", "VALUE").orAssignment().means("-x {NAME}={VALUE}"),
                    Rule.option("-file").takes("FILE").honoured("Its options.", One::readFile),
                    Rule.variable("ONE_BIND", "OMPI_MCA_one_bind")
                            .evenIfPassed()
                            .means("--bind-to {VALUE}"),
                    Rule.variable("ONE_HOSTS").means("--host {VALUE}"),
                    Rule.variable("ONE_AGENT").means("--mca plm_ssh_agent {VALUE}"),
                    Rule.variable("ONE_WINDOW").asSwitch().refused("Use --output-filename."),
                    Rule.variable("OMPI_MCA_one_log*").accepted("It only logs."));
        }

        private static void readFile(Use use, Request request) {
            for (TextFile.Line line : TextFile.readLatin1("file", use.text())) {
                request.onBehalfOf(line).read(ShellWords.split(line));
            }
        }

        @Override
        public void readFiles(Request request) {
            request.environment()
                    .text("HOME")
                    .ifPresent(home -> TextFile.read("file", home + "/one.conf")
                            .forEach(line -> request.onBehalfOf(line).assign("ONE_BIND", Bytes.utf8(line.text()))));
        }

        @Override
        public void complete(Request request) {
            request.add("--bind-to", "none");
        }
    }

    @Provides(framework = Dialect.FRAMEWORK, name = "two", priority = 1)
    @Watches(prefixes = "TWO_")
    private static final class Two implements Dialect {
        @Override
        public String launcher() {
            return "the second launcher";
        }

        @Override
        public List<Rule> rules() {
            return List.of(
                    Rule.option("--label").means("-l"),
                    Rule.option("--spread").means("--map-by socket"),
                    Rule.option("--window").means("--timing"),
                    Rule.option("--elsewhere").means("--nolocal"),
                    Rule.variable("TWO_BIND").means("--bind-to {VALUE}"));
        }
    }

    @TempDir
    Path folder;

    private TypedLine typed;

    @BeforeEach
    void start() {
        typed = new TypedLine(folder, new One(), new Two());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                      | -label -quiet a                           | --tag-output a
            ""                      | -level 3 -level a 4                       | a 4
            ""                      | -set A=1=2 -set B 2 -genv C=3 a           | -x A=1=2 -x B=2 --genv C 3 a
            ""                      | -N 2 -label a : -np 1 b -label            | -N 2 --tag-output a : -n 1 b -label
            ""                      | -label -- a : b                           | --tag-output -- a : b
            ""                      | -label a --mca dialect one                | --tag-output a --mca dialect one
            ""                      | -label a --mca dialect nosuch             | --tag-output a --mca dialect nosuch
            ""                      | -N2 -spread -special --mca dialect one a  | -n 2 --map-by node --nolocal --bind-to none a
            MUSTER_MCA_dialect=one  | --bind-to core a                          | --bind-to core a
            MUSTER_MCA_dialect=one  | --mca=dialect=two -spread a               | --map-by socket a
            MUSTER_MCA_dialect=one  | --mca dialect '' -N 2 a                   | --mca dialect '' -N 2 a
            ""                      | --mca dialect ^two -spread a              | --map-by node a
            ONE_BIND=core           | a                                         | --bind-to core a
            ONE_BIND=core           | --bind-to none a                          | --bind-to none a
            ONE_BIND=core           | -x ONE_BIND=numa a                        | -x ONE_BIND=numa --bind-to numa a
            ONE_BIND=core           | --mca dialect two a                       | a
            ONE_BIND=core TWO_BIND=core | a                                     | --bind-to core a
            ONE_BIND= ONE_WINDOW=no | a                                         | a
            OMPI_MCA_one_bind=core  | --mca one_bind numa a                     | --bind-to numa a
            MUSTER_MCA_one_bind=numa | --mca dialect two a                      | --bind-to numa a
            ""                      | --mca one_log_file x --mca btl self a     | --mca btl self -x OMPI_MCA_one_log_file=x a
            ONE_AGENT=rsh           | a                                         | --mca plm_ssh_agent rsh a
            ONE_AGENT=rsh           | --mca plm_rsh_agent my a                  | --mca plm_rsh_agent my a
            ONE_AGENT=rsh MUSTER_MCA_plm_ssh_agent=my | a                       | a
            """)
    void translates(String variables, String line, String expected) {
        assertThat(typed.variables(variables).translate(line)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                          | -spread a                      | --mca dialect one or --mca dialect two
            ""                          | -window a                      | depends on the launcher
            ""                          | -special a                     | Choose its dialect: --mca dialect one.
            ""                          | -spr a                         | there is no option '-spr'
            ""                          | -elsewere a                    | Did you mean --elsewhere, of --mca dialect two?
            ""                          | --hots a                       | Did you mean --host?
            ""                          | --mca dialect one -elsewhere a | It belongs to --mca dialect two.
            ""                          | -window --mca dialect one a    | -window: Muster cannot honour this option
            ""                          | --mca dialect one -N x a       | -N x: -n cannot be 'x'
            ""                          | --mca dialect one -label=1 a   | -label takes no value
            ""                          | --mca dialect one -set A       | -set must be followed by NAME VALUE
            ""                          | --mca dialect on a             | Did you mean one?
            ""                          | --mca dialect one,two a        | has one dialect
            ONE_BIND=core TWO_BIND=none | a                              | ONE_BIND=core contradicts TWO_BIND=none
            ONE_BIND=cor                | a                              | ONE_BIND=cor: --bind-to cannot be 'cor'
            ONE_WINDOW=on               | a                              | Use --output-filename.
            ONE_WINDOW=maybe            | a                              | neither on nor off
            """)
    void refuses(String variables, String line, String reason) {
        assertThatThrownBy(() -> typed.variables(variables).read(line))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(reason);
    }

    @Test
    void loadsNoDialectForAPlainLine() {
        typed.variables("PATH=/bin OMPI_MCA_btl=self").read("-np 2 -x A=1 --mca pml ob1 a -label");
        assertThat(typed.loaded).isEmpty();
        typed.variables("TWO_BIND=core").read("a");
        assertThat(typed.loaded).containsExactly("dialect-two");
    }

    @Test
    void readsALaunchersFilesOnlyInItsDialectAndBelowTheVariables() {
        typed.file("one.conf", "numa").variables("HOME=$DIR");
        assertThat(typed.translate("a")).isEqualTo("a");
        typed.standing.add(new Setting("dialect", "one", "the site", true));
        assertThat(typed.translate("a")).isEqualTo("--bind-to numa a");
        assertThat(typed.variables("ONE_BIND=core").translate("a")).isEqualTo("--bind-to core a");
    }

    @Test
    void takesTheDialectAndOtherLaunchersParametersFromAFileOfParameters() {
        typed.file("tuned", "dialect = one\none_bind = numa\n");
        assertThat(typed.translate("--tune $DIR/tuned -N 2 a")).isEqualTo("--tune $DIR/tuned -n 2 --bind-to numa a");
        JobLine line = typed.read("--tune $DIR/tuned a").line();
        // A pipe would be empty by now.
        typed.file("tuned", "");
        assertThat(line.settings(typed.environment)).extracting(Setting::name).containsExactly("dialect", "one_bind");
    }

    @Test
    void namesTheLineOfAFileAndStopsAtOneThatNamesItself() {
        typed.file("good", "-n 2 a : -label b").file("bad", "\n-n x").file("loop", "-file $DIR/loop");
        assertThat(typed.translate("-file $DIR/good")).isEqualTo("-n 2 a : --tag-output b");
        assertThatThrownBy(() -> typed.read("-file $DIR/bad a")).hasMessageContaining("bad, line 2: -n cannot be 'x'");
        assertThatThrownBy(() -> typed.read("-file $DIR/good a")).hasMessageContaining("beside a program");
        assertThatThrownBy(() -> typed.read("-file $DIR/loop a")).hasMessageContaining("name each other");
    }

    @Test
    void explainsEachSourceAndGivesALineThatAShellReadsBack() {
        typed.variables("ONE_BIND=core MUSTER_MCA_dialect=one");
        Explanation explanation = typed.read("--explain -quiet -set A \"it's \u00e9\" --bind-to numa a")
                .explanation();
        assertThat(explanation.steps().stream().map(step -> step.source() + " => " + step.meaning()))
                .containsExactly(
                        "dialect=one (MUSTER_MCA_dialect) => --mca dialect one",
                        "-quiet => no effect: Muster says little.",
                        "-set A 'it'\\''s \u00e9' => -x 'A=it'\\''s \u00e9'",
                        "--bind-to numa => --bind-to numa",
                        "ONE_BIND=core => (--bind-to core gives way to --bind-to numa)");
        assertThat(explanation.command())
                .isEqualTo("muster run --mca dialect ^one,two -x 'A=it'\\''s \u00e9' --bind-to numa a");
        assertThat(ShellWords.join(List.of(Bytes.latin1("\u00ff\n")))).isEqualTo("$'\\377\\012'");
    }

    @Test
    void theExplainedLineIsNotChangedByAnotherLaunchersVariables() {
        typed.variables("ONE_HOSTS=a MUSTER_MCA_dialect=two");
        String command = typed.read("--explain -label p").explanation().command();
        assertThat(typed.translate(command.replace("muster run ", ""))).isEqualTo("--tag-output p");
    }

    @Test
    void aJobThatFitsOnNoLineIsExplainedAsItWasTyped() {
        typed.file("app", "a : b\nc\n");
        assertThat(typed.translate("--app $DIR/app")).isEqualTo("--app $DIR/app");
    }

    @Test
    void aLockedDialectAnswersForNoOtherAndIsExplainedAsTyped() {
        typed.standing.add(new Setting("dialect", "one", "the file", true).locked());
        assertThatThrownBy(() -> typed.read("--mca dialect two --version"))
                .hasMessageContaining("has locked dialect at 'one', so it cannot be 'two'");
        assertThat(typed.translate("-N 2 a --explain --mca dialect two"))
                .isEqualTo("-N 2 a --explain --mca dialect two");
    }

    @Test
    void aParameterKeepsTheSourceThatItStandsFor() {
        JobLine line = typed.variables("ONE_AGENT=rsh").read("--mca btl self a").line();
        assertThat(line.settings(typed.environment))
                .extracting(Setting::source)
                .containsExactly(Setting.COMMAND_LINE, "ONE_AGENT=rsh");
    }

    @Test
    void aRefusalSaysWhereAnOptionComesFromThatWasNotTyped() {
        ReadLine read = typed.variables("ONE_BIND=socket").read("-label --map-by :PE=2 a");
        Refusal refusal = catchThrowableOfType(
                Refusal.class, () -> PlacementOptions.request(read.line().lines()));
        assertThat(read.withSources(refusal))
                .hasMessageEndingWith(
                        "\n--bind-to socket comes from ONE_BIND=socket. 'muster map --explain' shows how a line is read.");
        Refusal ofTyped = new Refusal("--map-by is wrong", "Mend it.");
        assertThat(read.withSources(ofTyped)).isSameAs(ofTyped);
    }

    @Test
    void aLineOfABatchIsReadInTheBatchsDialect() {
        ReadLine plain = typed.read("-np=2 -genv A=1");
        assertThat(plain.typedOptions()).map(ShellWords::join).containsExactly("-np=2", "-genv A=1");
        assertThat(plain.meaningOf(ShellWords.split("-N 3 p -l")))
                .map(ShellWords::join)
                .containsExactly("-N 3");
        assertThat(typed.loaded).isEmpty();
        assertThat(plain.meaningOf(ShellWords.split("-n 3 -label p")))
                .map(ShellWords::join)
                .containsExactly("-n 3", "--tag-output");
        assertThat(plain.meaningOf(ShellWords.split("-nosuch p"))).isEmpty();
        assertThat(typed.read("--mca dialect one").meaningOf(ShellWords.split("-N 3 p")))
                .map(ShellWords::join)
                .containsExactly("-n 3");
    }

    @Test
    void givesOtherCommandsTheOptionsAndParametersOfOtherLaunchers() {
        CommandReader reader = new CommandReader(
                typed.variables("ONE_AGENT=rsh ONE_BIND=core ONE_HOSTS=a").origin());
        List<Bytes> words = ShellWords.split("folder -label -- -odd");
        Syntax.Arguments read =
                reader.options(JobLine.empty("restart", List.of()).syntax(), words);
        assertThat(read.words()).containsExactly("folder", "-odd");
        assertThat(read.lines().getFirst().hasOption("tag-output")).isTrue();
        assertThat(reader.given(read.lines()).settings().stream().map(setting -> setting.name() + "=" + setting.text()))
                .containsExactly("plm_ssh_agent=rsh");
        assertThat(PlacementOption.HOSTS.value(reader.given(read.lines()).lines()))
                .isEqualTo("a");
        List<CommandLine> ownHosts = reader.options(
                        JobLine.empty("doctor", List.of()).syntax(), ShellWords.split("-H b"))
                .lines();
        assertThat(PlacementOption.HOSTS.value(reader.given(ownHosts).lines())).isEqualTo("b");
    }
}
