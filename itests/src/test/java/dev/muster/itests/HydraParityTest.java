package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A rank gets from Muster every variable, answer and key that it gets from the Hydra of each MPI library. */
class HydraParityTest {
    /** What may be missing, and why. */
    private static final Map<String, String> EXCUSED = Map.of(
            "variable GFORTRAN_UNBUFFERED_PRECONNECTED",
            "It slows the output of every Fortran program, so only Hydra's and Intel's command lines set it.",
            "variable MPIR_CVAR_CH3_INTERFACE_HOSTNAME",
            "Only a hostfile's ifhn sets it. MPICH 4 otherwise takes the host's own name, which an alias of ssh is not.",
            "variable (HYDRA_.*|I_MPI_HYDRA_.*)",
            "They steer Intel's proxies, whose ranks merely inherit them.",
            "variable I_MPI_(INFO_.*|PIN_.*|BIND_WIN_ALLOCATE|INTERNAL_MEM_POLICY|RETURN_WIN_MEM_NUMA)",
            "They describe the hardware and the pinning in forms that Intel does not document. The library runs without.",
            "key PMI_process_mapping_segsize",
            "Intel MPI asks for it only if the mapping comes in segments, which other libraries cannot read.");

    private static final List<String> EQUAL = List.of(
            "variable PMI_RANK",
            "variable PMI_SIZE",
            "variable PMI_HOSTNAME",
            "variable MPI_LOCALNRANKS",
            "variable MPI_LOCALRANKID",
            "answer appnum",
            "key PMI_process_mapping");

    @Test
    void nothingIsMissingWithoutAReason() throws IOException {
        List<String> launchers = List.of(
                Needs.file("/usr/bin/mpiexec.hydra"),
                Needs.peer("mpich5/bin/mpiexec.hydra"),
                Needs.peer("mvapich/bin/mpiexec.hydra"),
                Needs.peer("intel/bin/mpiexec.hydra"));
        String job = " -n 4 " + Muster.ROOT + "/itests/programs/pmi_dump.sh " + String.join(" ", keysIn(launchers));
        Map<String, String> ours = dump("muster run -H node1:2,node2:2" + job);
        Set<String> fromLogin =
                dump("{ ssh node2 env | sed 's/^/variable /'; }").keySet();
        Set<String> usedExcuses = new HashSet<>();
        for (String launcher : launchers) {
            Map<String, String> theirs = dump(launcher + " -hosts node1,node2 -ppn 2" + job);
            assertThat(theirs).as(launcher).containsKeys("variable PMI_FD", "key PMI_process_mapping");
            Set<String> missing = new TreeSet<>(theirs.keySet());
            missing.removeAll(ours.keySet());
            missing.removeAll(fromLogin);
            for (String excuse : EXCUSED.keySet()) {
                if (missing.removeIf(name -> name.matches(excuse))) {
                    usedExcuses.add(excuse);
                }
            }
            assertThat(missing).as("what only %s gives", launcher).isEmpty();
            theirs.keySet().retainAll(EQUAL);
            assertThat(ours).as("beside %s", launcher).containsAllEntriesOf(theirs);
        }
        assertThat(usedExcuses).containsExactlyInAnyOrderElementsOf(EXCUSED.keySet());
    }

    /** PMI cannot list keys, so every word of the launchers' programs that could be one is asked for. */
    private static Set<String> keysIn(List<String> launchers) throws IOException {
        Set<String> keys = new TreeSet<>(Set.of("universeSize"));
        for (String launcher : launchers) {
            for (Path program : List.of(Path.of(launcher), Path.of(launcher).resolveSibling("hydra_pmi_proxy"))) {
                Pattern.compile("(?<=\0)PMI_[a-z]\\w{1,50}(?=\0)")
                        .matcher(Files.readString(program, StandardCharsets.ISO_8859_1))
                        .results()
                        .map(MatchResult::group)
                        .forEach(keys::add);
            }
        }
        assertThat(keys).contains("PMI_hwloc_xmlfile", "PMI_dead_processes");
        return keys;
    }

    private static Map<String, String> dump(String command) {
        Map<String, String> given = new TreeMap<>();
        for (String line : Cluster.head().shell(command + " </dev/null").successLines()) {
            String[] parts = line.split("=", 2);
            given.put(parts[0], parts[parts.length - 1]);
        }
        return given;
    }
}
