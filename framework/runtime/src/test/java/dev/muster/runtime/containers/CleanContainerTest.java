package dev.muster.runtime.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CleanContainerTest {
    private static Optional<String> warning(String command, Environment environment) {
        return CleanContainer.warning(
                Stream.of(command.split(" ")).map(Bytes::utf8).toList(), environment);
    }

    @ParameterizedTest
    @CsvSource({
        "apptainer exec --cleanenv a.sif app, apptainer --cleanenv",
        "nice /usr/bin/singularity -q run --nv -B /data -e a.sif, singularity -e",
        "apptainer exec -ce a.sif app, apptainer -ce",
        "apptainer exec --bind=/data --containall a.sif app, apptainer --containall"
    })
    void anOptionThatDropsTheVariablesIsNamed(String command, String start) {
        assertThat(warning(command, new Environment()).orElseThrow()).startsWith(start + " hides");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"apptainer exec a.sif sh -e job", "apptainer exec --contain a.sif app", "sh -e job", "apptainer"
            })
    void otherOptionsAndThoseOfTheProgramDoNotCount(String command) {
        assertThat(warning(command, new Environment())).isEmpty();
    }

    @Test
    void aVariableThatStandsForSuchAnOptionIsNamed() {
        assertThat(warning("apptainer exec a.sif app", new Environment().set("APPTAINER_CLEANENV", 1))
                        .orElseThrow())
                .startsWith("apptainer with APPTAINER_CLEANENV hides");
        assertThat(warning("apptainer exec a.sif app", new Environment().set("APPTAINER_CLEANENV", 0)))
                .isEmpty();
    }

    @Test
    void aUserWhoPassesTheRankOnIsLeftAlone() {
        assertThat(warning("apptainer exec -e a.sif app", new Environment().set("APPTAINERENV_RANK", 0)))
                .isEmpty();
    }
}
