package dev.muster.itests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Open MPI's ranks are told of their job and their place, next to what their own launcher tells them. */
class MpiEnvironmentTest {
    /** What PRRTE gives and Muster does not, each with the reason. */
    private static final Map<String, String> NOT_GIVEN = Map.of(
            "variable (OMPI_LIBDIR_LOC|OMPI_MCA_PREFIXES|OMPI_TOOL_NAME|OMPI_VERSION)",
            "Open MPI's mpirun tells PRRTE about its installation with these.",
            "variable (PRTE_.*)",
            "They are PRRTE's own settings, and the mark of its launch.",
            "variable (OPAL_USER_PARAMS_GIVEN|PMIX_PARAM_FILE_PASSED)",
            "They say that the launcher has read the parameter files. Under Muster each rank must.",
            "variable PMIX_(SERVER|SYSTEM)_TMPDIR",
            "They lead tools to a server. Muster's takes no tools, and has no folder until a rank connects.",
            "variable _",
            "The shell has set it to the launcher's name.",
            "\\w+ pmix.ppid",
            "PRRTE has it only on its own node, and only for the ranks that it has started by then.",
            "\\w+ pmix.bindto",
            "It names a policy of PRRTE's, which no library reads. pmix.cpuset has the outcome.");

    /** The values that name a launcher's own files, ports, versions and policies, or a job's random name. */
    private static final String OWN_VALUES = "variable (OMPI_FILE_LOCATION|PATH|LD_LIBRARY_PATH|SHLVL"
            + "|PMIX_(NAMESPACE|SERVER_URI.*|GDS_MODULE|VERSION))"
            + "|\\w+ pmix\\.(jobid|tmpdir|nsdir|pdir|hwlocfile|srv\\..*|srvr\\.uri|bfrops\\.mod|alias|fqdn|mapby|rankby)";

    /** PRRTE 3.0 gives 0 as the first rank of every program, and reads the node's size from too many bytes. */
    private static final String WRONG_IN_PRRTE = "\\w+ OMPI_FIRST_RANKS|rank1 pmix.aldr|\\w+ pmix.node.size";

    private static final String NO_FABRICS = " --mca pml ob1 --mca btl self,vader,tcp ";

    @TempDir
    Path folder;

    private Muster head() {
        return Cluster.head().in(folder).env("TMPDIR", folder);
    }

    /** Every key that libpmix has a name for, and those that it makes up for Open MPI. */
    private void writeKeys() throws IOException {
        String library = Files.readString(Path.of(Needs.peer("ompi5/lib/libpmix.so.2")), ISO_8859_1);
        TreeSet<String> keys = new TreeSet<>(List.of("OMPI_APP_SIZES", "OMPI_FIRST_RANKS"));
        Pattern.compile("pmix\\.[\\w.]+(?=\0)")
                .matcher(library)
                .results()
                .map(MatchResult::group)
                .forEach(keys::add);
        assertThat(keys).hasSizeGreaterThan(400);
        Files.write(folder.resolve("keys"), keys);
    }

    private Map<String, String> dump(String command) {
        Map<String, String> values = new TreeMap<>();
        for (String line : head().shell(command).successLines()) {
            String[] parts = line.split("=", 2);
            values.put(parts[0], parts[1]);
        }
        return values;
    }

    /** Returns each rank's line of mpi_surroundings.c, in the order of the ranks. */
    private List<String> surroundings(String arguments) {
        List<String> lines = new ArrayList<>(
                head().shell("muster run" + NO_FABRICS + arguments).successLines());
        lines.sort(Comparator.naturalOrder());
        return lines;
    }

    private static void needTwoCores() {
        Needs.that(Runtime.getRuntime().availableProcessors() >= 2, "two CPUs");
    }

    @Test
    void aRankGetsEveryKeyAndVariableThatPrrteGives() throws IOException {
        needTwoCores();
        writeKeys();
        String program = Needs.peer("bin/keys.ompi5");
        String job = " -H head:3 --bind-to hwthread -n 1 " + program + " keys : -n 1 " + program + " keys more";
        Map<String, String> prrte = dump(Needs.peer("ompi5/bin/mpirun")
                + " --allow-run-as-root --prtemca prte_pmix_generate_distances network,fabric,gpu --map-by hwthread"
                + job);
        assertThat(prrte).containsKeys("variable OMPI_UNIVERSE_SIZE", "job pmix.univ.size", "rank1 pmix.locstr");

        for (String library : List.of("libpmix.so.2", Needs.peer("ompi5/lib/libpmix.so.2"))) {
            Map<String, String> muster = dump("muster run --map-by hwthread --mca pmi_pmix_library " + library + job);
            Map<String, String> expected = new TreeMap<>(prrte);
            NOT_GIVEN.forEach((names, reason) -> {
                expected.keySet().removeIf(name -> name.matches(names));
                assertThat(muster.keySet()).as(reason).noneMatch(name -> name.matches(names));
            });
            assertThat(expected.keySet().stream().filter(name -> !muster.containsKey(name)))
                    .as("missing with " + library)
                    .isEmpty();
            expected.keySet().removeIf(name -> name.matches(OWN_VALUES) || name.matches(WRONG_IN_PRRTE));
            assertThat(muster)
                    .as(library)
                    .containsAllEntriesOf(expected)
                    .containsEntry("variable OMPI_FIRST_RANKS", "0 1")
                    .containsEntry("job OMPI_FIRST_RANKS", "0 1")
                    .containsEntry("rank1 pmix.aldr", "1")
                    .containsEntry("job pmix.node.size", "2")
                    .containsKey("rank1 pmix.pkgrank");
        }
    }

    @Test
    void aRankKnowsTheRanksOfAnotherHostAndHowTheyWereMapped() throws IOException {
        writeKeys();
        String program = Needs.peer("bin/keys.ompi5");
        assertThat(dump("muster run -H node1:2,node2:2 --map-by node -n 3 " + program + " keys : -n 1 " + program
                        + " keys more"))
                .containsEntry("job pmix.mapby", "BYNODE")
                .containsEntry("job pmix.num.nodes", "2")
                .containsEntry("job OMPI_APP_SIZES", "3 1")
                .containsEntry("rank2 pmix.lrank", "1")
                .containsEntry("rank3 pmix.hname", "node2")
                .containsEntry("rank3 pmix.nodeid", "1")
                .containsEntry("rank3 pmix.appnum", "1")
                .containsEntry("rank3 pmix.apprank", "0")
                .containsEntry("rank3 pmix.app.argv", program + " keys more");
    }

    @Test
    void eachRankIsNearestToTheDeviceOfItsOwnPackage() throws IOException {
        needTwoCores();
        writeKeys();
        String half = """
                <object type="Package" os_index="%1$d" SETS><object type="NUMANode" os_index="%1$d" SETS/>
                <object type="PU" os_index="%1$d" SETS/>
                <object type="PCIDev" pci_busid="0000:0%1$d:00.0" pci_type="0200 [8086:1521] [8086:0001] 01">
                <object type="OSDev" name="eth%1$d" osdev_type="2"><info name="Address" value="02:00:00:00:00:0%1$d"/></object>
                </object></object>
                """;
        String sets = "cpuset=\"0x@\" complete_cpuset=\"0x@\" nodeset=\"0x@\" complete_nodeset=\"0x@\"";
        Files.writeString(
                folder.resolve("machine.xml"),
                "<?xml version=\"1.0\"?>\n<topology version=\"2.0\">\n<object type=\"Machine\" "
                        + sets.replace('@', '3') + ">\n"
                        + half.formatted(0).replace("SETS", sets.replace('@', '1'))
                        + half.formatted(1).replace("SETS", sets.replace('@', '2'))
                        + "</object>\n</topology>\n");
        for (String library : List.of("libpmix.so.2", Needs.peer("ompi5/lib/libpmix.so.2"))) {
            assertThat(dump("HWLOC_XMLFILE=$PWD/machine.xml muster run --mca pmi_pmix_library " + library
                            + " -H head:3 --bind-to user:0,1,0 " + Needs.peer("bin/keys.ompi5") + " keys"))
                    .containsEntry("rank1 pmix.locstr", "SK1:HT1:NM1")
                    .containsEntry("rank0 pmix.pkgrank", "0")
                    .containsEntry("rank1 pmix.pkgrank", "0")
                    .containsEntry("rank2 pmix.pkgrank", "1")
                    .containsEntry("rank0 pmix.dev.dist", "[2] eth0:2 eth1:5")
                    .containsEntry("rank1 pmix.dev.dist", "[2] eth0:5 eth1:2")
                    .containsKey("job pmix.ndosub");
        }
    }

    /** The first two hardware threads of any machine share a package, a NUMA node and a last cache. */
    @ParameterizedTest
    @CsvSource({"ompi4,head:2", "ompi5,head:2", "ompi4,'node1:2,node2:2'", "ompi5,'node1:2,node2:2'"})
    void boundRanksKnowTheirNeighboursAndTheirProgramAndDoNotYield(String mpi, String hosts) {
        needTwoCores();
        String program = Needs.peer("bin/surroundings." + mpi);
        int size = hosts.contains(",") ? 4 : 2;
        List<String> lines = surroundings("-H " + hosts + " --map-by hwthread --bind-to hwthread"
                + " --mca pmi_base_universe_size 9 -n 1 " + program + " a : -n " + (size - 1) + " -wdir / " + program
                + " b c");
        assertThat(lines)
                .hasSize(size)
                .allSatisfy(line -> assertThat(line)
                        .contains(
                                "|yields=0|socket=2|numa=2|",
                                "|universe=9|command=" + program + "|",
                                "|maxprocs=" + size + "|",
                                "|ompi_num_apps=2|ompi_first_rank=0 1|ompi_np=1 " + (size - 1) + "|",
                                "|ompi_positioned_file_dir=/"));
        assertThat(lines.getFirst()).contains("|argv=a|", "|wdir=" + folder + "|");
        assertThat(lines.getLast()).contains("|argv=b c|", "|wdir=/|");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ompi4", "ompi5"})
    void ranksYieldWhereTheyShareACpuUnlessTheUserSaysNo(String mpi) {
        String job = " --cpu-set 0 --bind-to hwthread:overload-allowed " + Needs.peer("bin/surroundings." + mpi);
        assertThat(surroundings("-H node1:2,node2:1" + job))
                .map(line -> line.substring(0, "0|yields=1".length()))
                .containsExactly("0|yields=1", "1|yields=1", "2|yields=0");
        assertThat(surroundings("-H head:2 --mca mpi_yield_when_idle 0" + job))
                .hasSize(2)
                .allMatch(line -> line.contains("|yields=0|"));
    }

    @Test
    void aJobHasOneFabricKeyWithThoseItSpawnsAndANestedJobHasItsOwn() throws IOException {
        Files.writeString(folder.resolve("show"), """
                echo "$1 $OMPI_MCA_orte_precondition_transports $FI_OPX_UUID $OMPI_UNIVERSE_SIZE"
                if [ "$1$PMI_RANK" = outer0 ]; then
                  muster run -H localhost:5 -n 1 sh show nested </dev/null
                  printf '%s\\n' 'cmd=init pmi_version=1 pmi_subversion=1' >&$PMI_FD; read -r _ <&$PMI_FD
                  printf '%s\\n' mcmd=spawn nprocs=1 execname=sh totspawns=1 spawnssofar=1 argcnt=2 arg1=show arg2=spawned \\
                    preput_num=0 info_num=0 endcmd >&$PMI_FD; read -r _ <&$PMI_FD
                  echo cmd=finalize >&$PMI_FD; read -r _ <&$PMI_FD
                fi
                """);
        List<String> lines = new ArrayList<>(head().shell("muster run -H head:1,node1:2 -n 2 bash show outer")
                .successLines());
        lines.sort(Comparator.naturalOrder());
        assertThat(lines)
                .hasSize(4)
                .allMatch(line -> line.matches("\\w+ (\\p{XDigit}{16})-(\\p{XDigit}{16}) \\1\\2 \\d"));
        String key = lines.get(1).substring("outer ".length(), lines.get(1).length() - " 3".length());
        assertThat(lines.subList(1, 4))
                .containsExactly("outer " + key + " 3", "outer " + key + " 3", "spawned " + key + " 1");
        assertThat(lines.getFirst()).startsWith("nested ").endsWith(" 5").doesNotContain(key.substring(0, 16));
    }

    @Test
    void openMpisOwnLauncherStillRunsAsARank() {
        assertThat(head().shell("muster run --mca pml ob1 --mca btl self,vader -n 1 "
                                + Needs.file("/usr/bin/mpirun.openmpi") + " --allow-run-as-root --oversubscribe -n 2 "
                                + Needs.peer("bin/check.ompi4"))
                        .success())
                .isEqualTo("ok size=2 nodes=1\n");
    }
}
