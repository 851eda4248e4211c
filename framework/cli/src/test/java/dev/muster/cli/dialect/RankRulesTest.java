package dev.muster.cli.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each dialect makes of variables, streams and signals. */
class RankRulesTest {
    @TempDir
    Path folder;

    private String translate(String dialect, String variables, String line) {
        String choice = switch (dialect) {
            case "none" -> "";
            case "ompi5" -> "--mca dialect ompi --mca dialect_ompi_version 5 ";
            default -> "--mca dialect " + dialect + " ";
        };
        return new TypedLine(folder)
                .variables(variables)
                .translate(choice + line)
                .replace("'", "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            none  | X=1 | --gmca mca_base_env_list A=7 p | --genv A 7
            none  | B=2 | --mca mca_base_env_list 'A=7;B;C' p | --genv A 7 --genv B 2 p
            none  | X=1 | --mca mca_base_env_list 'A=1;2+B=3' --mca mca_base_env_list_delimiter + p | --genv A 1;2 --genv B 3
            none  | X=1 | --mca ess_base_forward_signals SIGXCPU,SIGCONT p | --forward-signals USR1,USR2,ABRT,ALRM,SIGXCPU
            none  | X=1 | --mca odls_base_sigkill_timeout 9 p | --grace 9
            none  | X=1 | --mca iof_base_redirect_app_stderr_to_stdout 1 p | --merge-stderr-to-stdout
            none  | X=1 | --output tag p | --tag-format [{job},{rank}]<{stream}>:
            none  | X=1 | --output dir=a{b:nocopy p | --stderr-file a{{b/prterun-{id}@{job}/rank.{padded_rank}/stderr p
            none  | X=1 | -genvnone -envall p | --genvlist ^* --envlist *
            none  | X=1 | -outfile-pattern 'o{%r%%' p | --stdout-file o{{{rank}%
            none  | X=1 | -print-all-exitcodes p | --report-exits
            none  | X=1 | --label p | --tag-format {host} {rank}:
            none  | A=0 | --prepend-env 'A[:]' x --append-env 'A[,]' y p | -x A=x:0,y
            none  | HYDRA_ENV=none | p | --genvlist ^*
            none  | OMPI_MCA_orte_tag_output=1 | p | --tag-output
            ompi  | A1=1 A2=2 B=3 | -x 'A*' -x C p | --env A1 1 --env A2 2
            ompi  | X=1 | p | --genvlist OMPI_*,PMIX_*,MUSTER_*,PATH,LD_LIBRARY_PATH
            ompi  | X=1 | p | --rank-env OMPI_UNIVERSE_SIZE={universe}
            ompi  | PATH=/bin | --path /opt p | --env PATH /opt:/bin
            ompi  | X=1 | --tag-output --timestamp-output p | --tag-format {time:EEE MMM ppd HH:mm:ss uuuu}[{job},{rank}]<{stream}>:
            ompi  | X=1 | --output-filename d p | --stderr-file d/{job}/rank.{padded_rank}/stderr --copy-output
            ompi  | X=1 | --output-filename d:nocopy,nojobid p | --stdout-file d/rank.{padded_rank}/stdout
            ompi  | X=1 | --output rank,time p | --tag-format [{time:EEE MMM ppd HH:mm:ss uuuu}][{rank}]<{stream}>:
            ompi  | X=1 | --mca odls_base_signal_direct_children_only 1 p | --forward-signals ABRT,ALRM
            ompi5 | X=1 | -x A=1 p : q | --genv A 1
            ompi5 | X=1 | --output-filename d p | --stdout-file d.prterun-{id}@{job}.{padded_rank}.out
            hydra | X=1 | -genv A=1 -env B 2 p | --genv A 1 --env B 2
            hydra | X=1 | -prepend-pattern '%g.%p@%h %t' p | --tag-format {spawn}.{node}@{host} {seconds}
            hydra | X=1 | p | --rank-env MPI_LOCALRANKID={local_rank} --rank-env MPI_LOCALNRANKS={local_size}
            hydra | X=1 | p | --forward-signals INT,TERM,USR1,ALRM
            hydra | X=1 | -usize 8 p | --mca pmi_base_universe_size 8
            intel | X=1 | -usize SYSTEM p | --mca pmi_base_universe_size slots
            intel | X=1 | -genvexcl A,B -envexcl C p | --genvlist ^A,B --unset-env C
            intel | X=1 | -gpath /opt p : q | /opt/q
            intel | X=1 | -s all p | --stdin all
            intel | I_MPI_JOB_ABORT_SIGNAL=9 | p | --grace 0
            intel | I_MPI_JOB_SIGNAL_PROPAGATION=0 | p | --forward-signals USR1
            pals  | X=1 | --envlist A,B p | --unset-env ^PATH,A,B
            pals  | PALS_ENVALL=0 | p | --unset-env ^PATH
            pals  | X=1 | --transfer p | --preload-binary --wdir
            pals  | X=1 | p | --rank-env PALS_LOCAL_RANKID={local_rank}
            """)
    void itMeans(String dialect, String variables, String line, String options) {
        assertThat(translate(dialect, variables, line)).contains(options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ompi  | SLURM_JOB_ID=1 | p | --genvlist
            ompi  | X=1 | -x A=1 p : q | --genv A
            ompi  | X=1 | --output-filename d:nocopy p | --copy-output
            ompi  | X=1 | --output-filename d --merge-stderr-to-stdout p | --stderr-file
            hydra | HYDRA_ENV=none | -genvall p | ^*
            hydra | X=1 | -genv GFORTRAN_UNBUFFERED_PRECONNECTED n p | PRECONNECTED y
            pals  | PALS_LABEL=1 | --no-label p | --tag-format
            pals  | PALS_TRANSFER=1 | --no-transfer p | --preload-binary
            pals  | X=1 | --genvnone --envall p | --unset-env
            """)
    void itDoesNotMean(String dialect, String variables, String line, String options) {
        assertThat(translate(dialect, variables, line)).doesNotContain(options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ompi  | X=1 | --xml p | --mca iof json
            ompi  | X=1 | --output-filename d:nocpy p | no qualifier 'nocpy'
            ompi  | X=1 | --output dir p | have no name
            ompi  | X=1 | --output tags p | no directive 'tags'
            ompi  | X=1 | --mca ess_base_forward_signals none p | always reach the ranks
            none  | X=1 | -prepend-pattern %t p | depends on the launcher
            hydra | X=1 | -prepend-pattern %x p | '%x' stands for nothing
            hydra | X=1 | -outfile-pattern a% p | '%' stands for nothing
            intel | I_MPI_JOB_ABORT_SIGNAL=6 | p | Give 15 or 9
            pals  | X=1 | --rlimits CORE,MEMLOCK p | 'MEMLOCK'
            """)
    void itIsRefused(String dialect, String variables, String line, String message) {
        assertThatThrownBy(() -> translate(dialect, variables, line))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void intelsFolderHoldsForTheLaterPrograms() {
        String[] programs =
                translate("intel", "", "-n 1 p : -n 1 -wdir /a q : -n 1 r").split(" : ", -1);
        assertThat(programs[0]).doesNotContain("--wdir");
        assertThat(programs[1]).contains("--wdir /a");
        assertThat(programs[2]).contains("--wdir /a");
    }

    @Test
    void intelsFolderDoesNotHoldOnAnotherHost() {
        String[] programs = translate("intel", "", "-n 1 -host a -wdir /a p : -n 1 -host b q : -n 1 -host a r")
                .split(" : ", -1);
        assertThat(programs[1]).doesNotContain("--wdir");
        assertThat(programs[2]).contains("--wdir /a");
    }
}
