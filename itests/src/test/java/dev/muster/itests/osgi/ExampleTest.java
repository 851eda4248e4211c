package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.ExampleProject;
import dev.muster.itests.support.Muster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an installation gives to a component's author. */
class ExampleTest {
    private static final Path KIT = Muster.HOME.resolve("share/muster");

    @Test
    void theExampleShowsInInfoAndMapsOnceItIsDroppedIn(@TempDir Path folder) throws IOException {
        Muster muster = Muster.local().copiedTo(folder.resolve("muster"));
        Files.copy(ExampleProject.jar("rmaps-racks"), muster.home().resolve("plugins/racks.jar"));
        assertThat(muster.run("info", "rmaps").success())
                .containsSubsequence("component racks", "rmaps_racks_layout", "Which hosts are in which rack");

        Path agent = Files.writeString(folder.resolve("agent"), "HOST=$1 exec /bin/sh -c \"$2\"\n");
        String job = "muster run --mca rmaps racks --mca rmaps_racks_layout 'a=host[1-2];b=host3'"
                + " -H host1:2,host2:2,host3:2 -n 4 sh -c 'echo $PMI_RANK $HOST' | sort";
        assertThat(muster.env("MUSTER_MCA_plm_ssh_agent", "sh " + agent)
                        .env("MUSTER_MCA_oob_tcp_if_include", "lo")
                        .shell(job)
                        .successLines())
                .containsExactly("0 host1", "1 host3", "2 host2", "3 host3");
    }

    @Test
    void everyApiBundleComesWithSourcesAndJavadocAndNothingElseDoes() throws IOException {
        List<String> api = Stream.concat(
                        InstalledBundle.all().stream()
                                .filter(InstalledBundle::isApi)
                                .map(bundle -> bundle.jar().getFileName().toString())
                                .map(jar -> jar.replaceAll("^dev\\.muster\\.|\\.jar$", "")),
                        Stream.of("testkit", "client"))
                .toList();
        try (Stream<Path> files = Files.walk(KIT.resolve("maven"))) {
            assertThat(files.map(file -> file.getFileName().toString())
                            .filter(name -> name.endsWith("-sources.jar"))
                            .map(name -> name.replaceAll("^muster-|-\\d.*", "")))
                    .containsExactlyInAnyOrderElementsOf(api);
        }
        for (String name : api) {
            assertThat(KIT.resolve("javadoc/dev/muster/" + name + "/package-summary.html"))
                    .exists();
        }
    }
}
