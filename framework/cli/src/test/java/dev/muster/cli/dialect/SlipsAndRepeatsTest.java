package dev.muster.cli.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.core.Refusal;
import dev.muster.dialect.ShellWords;
import dev.muster.dialect.shared.Translation;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings that are misspelt, repeated, or given where they cannot hold. */
class SlipsAndRepeatsTest {
    @TempDir
    Path folder;

    private String translate(String variables, String dialect, String line) {
        TypedLine typed = new TypedLine(folder).variables(variables);
        String words = "--mca dialect '" + dialect + "' " + line;
        var _ = PlacementOptions.request(typed.read(words).line().lines());
        return typed.translate(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                   | pals  | -n 1 a : -n 1 -d 2 b                     | -d 2: Muster binds all programs of a job alike
            ''                   | pals  | -d 1 a : -d 2 b                          | an earlier one has -d 1
            ''                   | pals  | --cpu-bind core a : --cpu-bind none b    | an earlier one has --cpu-bind core
            ''                   | ompi  | --mca dialect_ompi_version 5 -n 1 a : -n 1 --bind-to none b | --bind-to none is given for a later
            ''                   | ompi  | --mca dialect_ompi_version 5 -n 1 a : -n 1 --cpu-set 1 b | --cpu-set 1 is given for a later
            ''                   | ompi  | --mca dialect_ompi_version 5 -n 1 a : --pernode b | --pernode is given for a later
            PALS_APINFO=x PALS_DEPTH=2 | pals | -n 1 a : -n 1 -d 2 b                | an earlier one has -d 1
            ''                   | ompi  | --mca dialect_ompi_version 5 --bind-to core --bind-to none a | --bind-to
            ''                   | ''    | --mca hwloc_base_binding_polcy none a    | Did you mean hwloc_base_binding_policy?
            ''                   | ompi  | --mca rmaps_base_maping_policy node a    | Did you mean rmaps_base_mapping_policy?
            HYDRA_HOSTFILE=h     | hydra | a                                        | Did you mean HYDRA_HOST_FILE?
            I_MPI_PER_HOST=2     | intel | a                                        | Did you mean I_MPI_PERHOST?
            PALS_PPNN=2          | pals  | a                                        | Did you mean PALS_PPN?
            ''                   | ''    | -H a:*,b:2 --map-by cycle a              | --map-by cycle=core
            ''                   | hydra | -H a:* a                                 | --map-by cycle=core
            ''                   | hydra | -ppm 2 a                                 | Did you mean -ppn?
            ''                   | ''    | --bind-to user:0,1:across=socket a       | Drop :across
            OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_rmaps_base_no_oversubscribe=1 | ompi | a | contradicts OMPI_MCA_rmaps_base_
            """)
    void refuses(String variables, String dialect, String line, String message) {
        assertThatThrownBy(() -> translate(variables, dialect, line))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                   | pals  | -d 2 a : -d 2 b                          | :PE=2          | :PE=1
            PALS_DEPTH=2         | pals  | a : -d 2 b                               | :PE=2          | :PE=1
            ''                   | ompi  | --bind-to core --bind-to none a          | --bind-to none | --bind-to core
            ''                   | ompi  | --map-by node --map-by slot a            | --map-by slot  | --map-by node
            ''                   | ompi  | -np 2 -np 1 a                            | -n 1           | -n 2
            ''                   | ompi  | -np 2 -np 1 a : -np 2 b                  | -n 2 b         | -n 2 -n
            ''                   | ompi  | -np 2 -np 1 --mca dialect_ompi_version 5 a | -n 2         | -n 1
            ''                   | ompi  | -np 2 -np 0 a                            | --bind-to      | '-n '
            ''                   | hydra | -bind-to none -map-by slot a             | --bind-to none | across
            HYDRA_HOSTFILE=h     | ''    | -n 1 a                                   | -n 1           | hostfile
            I_MPI_PMI=pmi2 I_MPI_LINK=opt | intel | -n 1 a                          | -n 1           | pmi2
            OMPI_MCA_pml=ob1 OMPI_MCA_io=ompio | ompi | --mca pml_base_verbose 1 a  | pml_base_      | plm
            """)
    void takes(String variables, String dialect, String line, String present, String absent) {
        assertThat(translate(variables, dialect, line)).contains(present).doesNotContain(absent);
    }

    @Test
    void refusesInVersion5ABindingOnALaterLineOfAnAppFile() {
        TypedLine typed = new TypedLine(folder).file("apps", "-n 1 a\n-n 1 --bind-to none b\n");
        assertThatThrownBy(() -> typed.read("--mca dialect ompi --mca dialect_ompi_version 5 --app $DIR/apps"))
                .hasMessageContaining("--bind-to none is given for a later");
    }

    @Test
    void aDvmStartsWithTheLaunchersFile() {
        TypedLine typed =
                new TypedLine(folder).variables("HOME=$DIR").file(".openmpi/mca-params.conf", "plm_rsh_args=-x");
        List<CommandLine> lines = JobLine.parse("run", List.of(), ShellWords.split("--mca dialect ompi"))
                .lines();
        assertThat(new CommandReader(typed.origin()).given(lines).settings())
                .anyMatch(setting ->
                        setting.name().equals("plm_ssh_args") && setting.text().equals("-x"));
    }

    @Test
    void aVariablesHostfilePicksHostsOfADvm() {
        TypedLine typed = new TypedLine(folder).variables("HYDRA_HOST_FILE=some");
        JobLine job = typed.reader().jobOfDvm(ShellWords.split("--dvm u a")).line();
        assertThat(job.lines().getFirst().getOptionValue("hostfile")).isEqualTo("some");
        assertThat(job.settings(typed.environment)).isEmpty();
        JobLine named =
                typed.reader().jobOfDvm(ShellWords.split("--dvm u -H b a")).line();
        assertThat(named.lines().getFirst().hasOption("hostfile")).isFalse();
    }

    @Test
    void warnsOfAVariableThatIsNotThereToPass() {
        TypedLine typed = new TypedLine(folder).variables("SET=1");
        ReadLine read = typed.read("--explain --mca dialect ompi -x NOPE -x SET a");
        assertThat(read.explanation().steps())
                .contains(new Translation.Step("-x NOPE", "no effect: No such variable is set."));
        assertThat(read.warnings()).containsExactly("-x NOPE passes nothing on, since that variable is not set");
    }
}
