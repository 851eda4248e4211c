package dev.muster.pmi.pmix.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Environment;
import dev.muster.pmi.pmix.abi.PmixVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibraryCandidatesTest {
    private static final String JVM = System.getProperty("java.home") + "/lib";

    @TempDir
    Path folder;

    private String file(String name) throws IOException {
        Path path = folder.resolve(name);
        Files.createDirectories(path.getParent());
        return Files.writeString(path, "no library").toRealPath().toString();
    }

    private LibraryCandidates search(List<String> mapped, Environment variables) {
        return LibraryCandidates.search("none loaded", mapped, variables, folder.toString(), PmixVersion.OLDEST);
    }

    @Test
    void theRanksOwnComesFirstAndTheSystemsLast() throws IOException {
        String own = "/wheel/libpmix-1a2b.so.2.13.8";
        List<String> others = List.of(
                file("mpi/openmpi/mca_pmix_pmix3x.so"), file("module/libpmix.so.2"), file("conda/lib/libpmix.so.2"));
        LibraryCandidates found = search(
                List.of(folder + "/mpi/libmpi.so.40", own),
                new Environment().set("LD_LIBRARY_PATH", ":/nowhere:module").set("CONDA_PREFIX", folder + "/conda"));
        assertThat(found.files()).containsExactly(own, others.get(0), others.get(1), others.get(2), "libpmix.so.2");
        assertThat(found.searched()).isEmpty();
    }

    @Test
    void onlyOpenMpisOwnPmixMovesWithOpenMpi() {
        Environment moved = new Environment().set("OPAL_PREFIX", "/hpcx");
        assertThat(search(List.of("/hpcx/lib/openmpi/mca_pmix_pmix3x.so"), moved)
                        .prefix())
                .isEqualTo("/hpcx");
        assertThat(search(List.of("/usr/lib64/libpmix.so.2.2.35"), moved).prefix())
                .isEmpty();
    }

    @Test
    void theRefusalListsEveryPlaceAndWhatIsWrongThere() throws IOException {
        String damaged = file("module/libpmix.so.2");
        LibraryCandidates found =
                search(List.of("/mpi/libmpi.so.40"), new Environment().set("LD_LIBRARY_PATH", folder + "/module"));
        LibraryCandidates noSystem = new LibraryCandidates(
                List.of(found.first(), "libpmix-none.so"),
                false,
                PmixVersion.V4_1,
                found.searched(),
                List.of(),
                found.folders(),
                "");
        assertThatThrownBy(() -> LibraryLoader.load(noSystem))
                .hasMessageContainingAll(
                        "needs libpmix 4.1 or newer",
                        "none loaded",
                        "none is beside the program's MPI (/mpi)",
                        damaged + " cannot be loaded: file too short",
                        "the system's loader says: libpmix-none.so: cannot open",
                        "--mca pmi_pmix_library PATH");
    }

    @Test
    void aMemoryMapGivesEachLibraryOnce() {
        assertThat(RankProcess.librariesIn("""
                        55-56 r--p 00000000 fe:00 12   /my.solver/app
                        7f-80 r--p 00000000 fe:00 13   /opt/my mpi/libpmix.so.2.5.2
                        80-81 r-xp 00001000 fe:00 13   /opt/my mpi/libpmix.so.2.5.2
                        81-82 r-xp 00001000 fe:00 14   /opt/libold.so (deleted)
                        82-83 rw-p 00000000 00:00 0    [stack]
                        """)).containsExactly("/opt/my mpi/libpmix.so.2.5.2");
    }

    /** The JDK's libnio needs libnet, and both need libjava. */
    @Test
    void aLibraryComesAfterThoseThatItNeedsAndTheCLibraryNever() {
        List<String> folders = List.of(JVM, "/lib64", "/lib/x86_64-linux-gnu", "/lib/aarch64-linux-gnu");
        assertThat(Dependencies.of(JVM + "/libnio.so", List.of(), folders, _ -> false))
                .containsSubsequence(JVM + "/libjava.so", JVM + "/libnet.so")
                .noneMatch(file -> file.contains("/libc."));
        assertThat(Dependencies.of(JVM + "/libnio.so", List.of("/rank/libnet.so.1.2"), folders, "libjava.so"::equals))
                .contains("/rank/libnet.so.1.2")
                .doesNotContain(JVM + "/libjava.so", JVM + "/libnet.so");
    }

    @ParameterizedTest
    @CsvSource({
        "libpmix.so.2.2.25, none",
        "libpmix.so.2.2.33, 3.2",
        "mca_pmix_pmix3x.so, 3.2",
        "libpmix.so.2.3.0, 4.0",
        "libpmix.so.2.4.1, 4.0",
        "libpmix.so.2.5.2, 4.1",
        "libpmix.so.2.9.5, 4.2",
        "libpmix.so.2.13.8, 5.0",
        "libpmix.so.2.23.0, 6.1",
        "copy.so, none"
    })
    void theFileBehindALinkTellsItsSeries(String name, String series) throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("libpmix.so.2"), Path.of(file(name)));
        assertThat(LibraryNames.seriesOf(link.toString())
                        .map(PmixVersion::series)
                        .orElse("none"))
                .isEqualTo(series);
    }
}
