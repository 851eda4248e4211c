package dev.muster.cli.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import dev.muster.dialect.ShellWords;
import dev.muster.dialect.hydra.HydraDialect;
import dev.muster.dialect.intel.IntelDialect;
import dev.muster.dialect.ompi.OmpiDialect;
import dev.muster.dialect.pals.PalsDialect;
import dev.muster.mca.Resolver;
import dev.muster.mca.Setting;
import dev.muster.runtime.Frameworks;
import dev.muster.server.node.DialectParameters;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The start of daemons, the network, time limits, recovery, and each launcher's own files. */
class LaunchDialectsTest {
    @TempDir
    Path folder;

    private TypedLine with(String variables) {
        return new TypedLine(folder).variables(variables);
    }

    private TypedLine in(String dialect, String variables) {
        return with("MUSTER_MCA_dialect=" + dialect + " " + variables);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `` | -launcher ssh -launcher-exec /a/agent -iface eth0 | --mca plm ssh --mca plm_ssh_agent /a/agent --mca oob_tcp_if_include eth0
            `` | -bootstrap=ssh -bootstrap-exec-args '-p 22' | --mca plm ssh --mca plm_ssh_args '-p 22'
            `` | -launcher-exec mine -launcher rsh | --mca plm_ssh_agent mine --mca plm ssh
            `` | -launcher fork | --mca plm ^ssh,slurm
            `` | -disable-auto-cleanup | --mca errmgr continue --mca errmgr_base_notify 1
            `` | --with-ft ulfm | --mca errmgr continue --mca errmgr_base_notify 1 --mca errmgr_continue_excuse 1 --mca mpi_ft_enable 1
            `` | --with-ft no -n 1 | -n 1
            `` | --rtos recoverable,notifyerrors | --mca errmgr continue --mca errmgr_base_notify 1
            `` | --no-abort-on-failure --no-vni | --mca errmgr continue
            `` | --prtemca plm_ssh_agent ssh:rsh | --mca plm_ssh_agent 'ssh : rsh'
            `` | --pmixmca gds hash --omca btl self | --genv PMIX_MCA_gds hash --mca btl self
            `` | --prtemca mapby node --hetero-nodes | --map-by node
            PE_HOSTFILE=hosts | -launcher fork | --mca plm ^ssh,slurm,sge
            PE_HOSTFILE=hosts | --mca plm_rsh_disable_qrsh 1 | --mca plm ssh
            `` | -bootstrap pbsdsh | --mca plm pbs
            `` | -bootstrap lsf -bootstrap-exec /a/blaunch | --mca plm lsf
            `` | --mca plm tm | --mca plm pbs
            `` | --mca plm ^tm | --mca plm ^pbs
            `` | --mca plm isolated | --mca plm ^ssh,slurm
            `` | --mca ras ^gridengine,alps | --mca ras ^sge
            `` | --mca oob ^ud -q -n 1 | -n 1
            `` | --mca plm bogus | --mca plm bogus
            `` | --mca plm_ssh_agnt x | --mca plm_ssh_agnt x
            `` | --mca oob_tcp_connect_timeout x | --mca oob_tcp_connect_timeout x
            `` | --mca oob_tcp_dynamic_ipv4_ports 2000-2100 | --mca oob_tcp_port_range 2000-2100
            `` | --mca orte_base_help_aggregate 0 | --mca pmi_pmix_aggregate_help 0
            `` | --enable-recovery | --mca errmgr continue
            `` | --no-aggregate-help | --mca pmi_pmix_aggregate_help 0
            `` | --rtos aggregate-help=false | --mca pmi_pmix_aggregate_help false
            `` | --pset a x : y : --pset b | --mca pmi_pmix_psets a x : y : --mca pmi_pmix_psets a,,b
            `` | --pset ocean | --mca pmi_pmix_psets ocean
            `` | --enable-recovery --max-restarts 2 | --max-restarts 2 --mca errmgr restart
            `` | --runtime-options timeout=1:30,error-nonzero-status=false | --timeout 90 --mca errmgr continue
            PATH=/bin | --app-prefix /opt/mpi/ | -x LD_LIBRARY_PATH=/opt/mpi/lib -x PATH=/opt/mpi/bin:/bin
            OMPI_MCA_plm_rsh_args='-o A=1' | `` | --mca plm_ssh_args '-o A=1'
            OMPI_MCA_plm_rsh_agent=a | --mca plm_rsh_agent b | --mca plm_rsh_agent b
            HYDRA_LAUNCH_EXTRA_ARGS='-o A=1' | `` | --mca plm_ssh_args '-o A=1'
            HYDRA_LAUNCHER=ssh HYDRA_BOOTSTRAP=rsh | `` | --mca plm ssh
            SLURM_JOB_ID=1 HYDRA_LAUNCHER_EXTRA_ARGS='--external-launcher -v' | `` | --mca plm_slurm_args -v
            SLURM_JOB_ID=1 I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS=-4 | -bootstrap ssh | --mca plm ssh --mca plm_ssh_args -4
            MPIEXEC_TIMEOUT=5 I_MPI_JOB_TIMEOUT=5 | `` | --timeout 5
            MPIEXEC_TIMEOUT=5 | --timeout 7 | --timeout 7
            MPIEXEC_TIMEOUT=-1 | -n 1 | -n 1
            PRTE_MCA_iof_tag_output=1 PRTE_MCA_display=bindings | `` | --tag-output --report-bindings
            `` | --spindle -o o.%r -e e.%r | --stdout-file 'o.{rank}' --stderr-file 'e.{rank}'
            MPIEXEC_PORT_RANGE=2000:2100 | `` | --mca oob_tcp_port_range 2000-2100
            I_MPI_HYDRA_BRANCH_COUNT=-1 | `` | --mca plm_ssh_no_tree_spawn 1
            I_MPI_JOB_TIMEOUT_SIGNAL=9 | `` | --grace 0
            """)
    void hasOneMeaningWithNoDialect(String variables, String options, String meaning) {
        assertThat(with(variables).translate(options + " p")).isEqualTo(meaning + " p");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `` | -launcher manual | --mca plm_ssh_agent
            `` | -launcher-exec mine -launcher slurm | srun on the PATH
            `` | --with-ft cr | Give ulfm or no
            `` | -gtool 'vtune:0' | before the program
            `` | --launch-agent 'singularity exec x orted' | plm_ssh_agent
            `` | --mca plm alps | muster info plm
            `` | -launcher-exec mine -launcher sge | scheduler's own launcher
            `` | -bootstrap lsf -bootstrap-exec-args -n | passes no arguments
            `` | --mca orte_daemon_spin 1 | orte_daemon_spin
            `` | --prtemca anything_else 1 | anything_else
            `` | --runtime-options stop-in-init | debugger
            `` | --runtime-options timeout | is no time
            `` | --pmi cray | Give pmix
            MUSTER_MCA_dialect=intel I_MPI_HYDRA_NEW=1 | `` | I_MPI_HYDRA_NEW=1
            OMPI_MCA_orte_daemon_spin=1 | `` | orte_daemon_spin
            `` | -o out.%h | only the code %r
            MPIEXEC_TIMEOUT=soon | `` | number of seconds
            HYDRA_IFACE=a I_MPI_HYDRA_IFACE=b | `` | HYDRA_IFACE=a contradicts I_MPI_HYDRA_IFACE=b
            """)
    void refusesWhatItCannotHonour(String variables, String options, String message) {
        assertThatThrownBy(() -> with(variables).translate(options + " p"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HYDRA_BOOTSTRAP=slurm I_MPI_HYDRA_BOOTSTRAP=slurm HYDRA_LAUNCHER_EXTRA_ARGS=--external-launcher
            OMPI_MCA_plm_slurm_args=--external-launcher PRTE_MCA_plm_slurm_args=--external-launcher
            I_MPI_HYDRA_BOOTSTRAP=lsf I_MPI_HYDRA_BOOTSTRAP_EXEC=blaunch I_MPI_HYDRA_COLLECTIVE_LAUNCH=1 I_MPI_HYDRA_UUID=1
            OMPI_MCA_ess=^singleton OMPI_MCA_orte_hnp_uri=1 OMPI_MCA_orte_ess_num_procs=1 OMPI_MCA_ess_base_vpid=0 OMPI_MCA_orte_launch=1
            OMPI_MCA_orte_tmpdir_base=/tmp OMPI_MCA_orte_bound_at_launch=1 OMPI_MCA_orte_app_num=0 OMPI_MCA_schizo=ompi
            HYDRA_FULL_ERROR=1 PALS_PMI=cray PALS_RANKID=0
            OMPI_MCA_orte_allow_run_as_root=1 PRTE_MCA_psec=native PRTE_MCA_plm_slurm_disable_warning=true
            OMPI_MCA_plm=tm OMPI_MCA_ras=alps I_MPI_PIN_RESPECT_CPUSET=0
            OMPI_MCA_orte_new=1 PRTE_MCA_new=1 I_MPI_JOB_NEW=1 HYDRA_LAUNCHER_NEW=1 PALS_ENVIRONMENT=test
            OMPI_MCA_orte_hnp_uri=1 OMPI_MCA_rmaps_base_mapping_policy=ppr:1:node OMPI_MCA_orte_tag_output=1 OMPI_MCA_hwloc_base_cpu_set=3
            PALS_APINFO=/run/apinfo PALS_DEPTH=16
            """)
    void whatOthersHaveSetChangesNothing(String variables) {
        assertThat(with(variables).translate("-n 1 p")).isEqualTo("-n 1 p");
    }

    @Test
    void aParameterOfOpenMpiIsNoMisspellingInMustersOwnFiles() {
        TypedLine catalog = new TypedLine(folder);
        Resolver resolver = new Resolver(catalog, Frameworks.ALL, new DialectParameters(catalog));
        Setting known = new Setting("oob_tcp_sndbuf", "0", "a file", true);
        assertThat(resolver.resolve(List.of(known)).forRanks()).containsExactly(known);
        assertThatThrownBy(() -> resolver.resolve(List.of(new Setting("oob_tcp_if_inclde", "lo", "a file", true))))
                .hasMessageContaining("Did you mean oob_tcp_if_include?");
    }

    @Test
    void theLibrarysSettingsAndSlurmsLoadNoDialect() {
        TypedLine line = with("OMPI_MCA_btl=self OMPI_MCA_schizo=ompi I_MPI_ROOT=/a HYDRA_FULL_ERROR=1")
                .variables(
                        "HYDRA_BOOTSTRAP=slurm I_MPI_HYDRA_BOOTSTRAP=slurm HYDRA_LAUNCHER_EXTRA_ARGS=--external-launcher")
                .variables("OMPI_MCA_plm_slurm_args=--external-launcher OMPI_MCA_orte_precondition_transports=1-2");
        assertThat(line.read("--mca plm ssh --mca pml ob1 p").sources()).isNull();
        assertThat(line.loaded).noneMatch(name -> name.startsWith("dialect"));
    }

    @Test
    void aJobInADvmKeepsOnlyTheTypedSettingsOfDaemons() {
        LineReader reader = with("I_MPI_HYDRA_BOOTSTRAP=ssh HYDRA_IFACE=lo MPIEXEC_TIMEOUT=5")
                .reader();

        assertThat(reader.jobOfDvm(ShellWords.split("-launcher-exec mine p"))
                        .explanation()
                        .command())
                .isEqualTo("muster run --mca plm_ssh_agent mine --timeout 5 p");
    }

    @Test
    void anAgentGoesBeforeEachProgram() {
        assertThat(with("").translate("--exec-agent 'nice -5' p : q")).isEqualTo("nice -5 p : nice -5 q");
    }

    @Test
    void openMpiRestartsOneRankAndKeepsItsPrefixFirst() {
        assertThat(in("ompi", "").translate("--max-restarts 2 p")).contains("--mca errmgr restart");
        assertThat(in("ompi", "").translate("--max-restarts 2 --snapshot-dir d p"))
                .doesNotContain("errmgr");
        assertThat(in("ompi", "").translate("--prefix /a -x PATH=/b p")).contains("--env PATH /a/bin:/b");
    }

    @ParameterizedTest
    @CsvSource({"--path /p --prefix /a", "--prefix /a --path /p", "-x PATH --path /p --prefix /a"})
    void theSearchPathAndThePrefixBothHold(String options) {
        assertThat(in("ompi", "PATH=/b").translate(options + " p").replaceFirst(".*--env PATH ", ""))
                .startsWith("/p:/a/bin:/b ");
    }

    @ParameterizedTest
    @CsvSource({"-machinefile $DIR/hosts, The machine file's counts hold", "-n 2, The scheduler's counts hold"})
    void aCountThatGivesWayIsExplained(String options, String reason) {
        TypedLine line = in("intel", "PBS_NODEFILE=$DIR/hosts").file("hosts", "a:2\n");

        assertThat(line.read("-ppn 1 " + options + " p").explanation().steps())
                .anyMatch(
                        step -> step.source().equals("-ppn 1") && step.meaning().startsWith("no effect: " + reason));
    }

    @Test
    void aConfigFileHasProgramsAndOptionsForAll() {
        TypedLine line = with("").file("c", "# two\r\n-iface lo\r\n-n 1 p a :\r\n-n 2 \\\r\n q : -n 3 r\r\n");
        assertThat(in("hydra", "").translate("-configfile $DIR/c"))
                .contains("oob_tcp_if_include lo", " p a : -n 2 q : -n 3 r");
        line.file("c", "-n 1 p :\n-n 2 q\n");
        assertThat(line.translate("-configfile $DIR/c")).isEqualTo("-n 1 p : -n 2 q");
        assertThatThrownBy(() -> line.translate("-configfile $DIR/c p")).hasMessageContaining("beside a program");
        line.file("c", "-n 1 p\n-bogus q\n");
        assertThatThrownBy(() -> line.translate("-configfile $DIR/c")).hasMessageContaining("line 2");
    }

    @Test
    void onlyIntelTakesQuotesInAConfigFile() {
        TypedLine line = with("").file("c", "-n 1 p \"a b\"\n");
        assertThat(in("intel", "").translate("-configfile $DIR/c")).endsWith("p 'a b'");
        assertThat(in("hydra", "").translate("-configfile $DIR/c")).endsWith("p '\"a' 'b\"'");
        assertThatThrownBy(() -> line.translate("-configfile $DIR/c")).hasMessageContaining("--mca dialect");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hydra | .mpiexec.hydra.conf      | -iface a               | HYDRA_IFACE
            intel | .mpiexec.conf            | -iface a               | I_MPI_HYDRA_IFACE
            ompi  | .openmpi/mca-params.conf | oob_tcp_if_include = a | OMPI_MCA_oob_tcp_if_include
            """)
    void aUsersFileCountsInItsDialectAndGivesWayToAVariable(String dialect, String file, String text, String variable) {
        assertThat(with("HOME=$DIR").file(file, text).translate("p")).isEqualTo("p");
        assertThat(in(dialect, "HOME=$DIR").translate("p")).contains("oob_tcp_if_include a");
        assertThat(in(dialect, "HOME=$DIR " + variable + "=b").translate("p"))
                .contains("oob_tcp_if_include b")
                .doesNotContain("include a");
    }

    @Test
    void openMpisFilesLeaveTheLibraryItsSettings() {
        String job = in("ompi", "HOME=$DIR OPAL_PREFIX=$DIR MUSTER_MCA_dialect_ompi_version=5")
                .file("etc/openmpi-mca-params.conf", "btl = self\nplm_rsh_agent = site\nrouted_radix=4 # few\n")
                .file(".openmpi/mca-params.conf", "plm_rsh_agent = \"mine\"\n")
                .file(".prte/mca-params.conf", "prte_if_include = lo\n")
                .translate("p");
        assertThat(job)
                .contains("plm_ssh_agent mine", "routed_tree_radix 4", "oob_tcp_if_include lo")
                .doesNotContain("btl");
    }

    @Test
    void aTuneFileMayHaveOptions() {
        String job = in("ompi", "OMPI_MCA_pml=ucx")
                .file("t", "-x A = 1 -x B=2 --mca btl self -mca pml ob1\n--mca plm_rsh_args \"-p 2\"\nmtl = ^ofi\n")
                .translate("-x B=3 --tune $DIR/t p");
        assertThat(job)
                .contains("-x A=1", "--env B 3", "--mca btl self", "--mca mtl ^ofi", "plm_ssh_args '-p 2'")
                .doesNotContain("B=2", "pml");
    }

    @Test
    void eachVersionNamesMusterAndOneLauncher() {
        assertThat(new OmpiDialect().version("9")).contains("Muster 9", "(Open MPI) 4.", "OpenRTE");
        assertThat(new HydraDialect().version("9"))
                .contains("Muster 9", "HYDRA build details:", "MPICH")
                .doesNotContain("Open", "Intel");
        assertThat(new IntelDialect().version("9"))
                .contains("Muster 9", "Intel(R) MPI Library")
                .doesNotContain("Open", "MPICH", "HYDRA");
        assertThat(new PalsDialect().version("9")).contains("Muster 9").startsWith("mpiexec version 1.");
    }
}
