package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.dialect.ShellWords;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredJobTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --map-by=slot --map-by=:PE=2 | --map-by=node      | --map-by=:PE=2 --map-by=node
            --map-by=slot --map-by=:PE=2 | --map-by=node:pe=4 | --map-by=node:pe=4
            -N=2 --map-by=:PE=2          | --map-by=:PE=4     | -N=2 --map-by=:PE=4
            --map-by=node:PE=2           | --map-by=:PE=4     | --map-by=node --map-by=:PE=4
            --map-by=slot:PE=2           | --map-by=node      | --map-by=node
            --map-by=:cycle              | --map-by=node      | --map-by=node
            """)
    void aCountOfCpusThatStandsAloneIsAKindOfItsOwn(String stored, String typed, String expected) {
        StoredJob job = new StoredJob(Bytes.EMPTY, List.of(ShellWords.split(stored)), List.of(List.of()), List.of());
        assertThat(job.replacing(Set.of("map-by", "N"), ShellWords.split(typed)).options())
                .containsExactly(ShellWords.split(expected));
    }

    @Test
    void requeueHoldsForItsOwnRunOnly() {
        StoredJob job = new StoredJob(
                Bytes.EMPTY, List.of(ShellWords.split("--requeue -n=2")), List.of(ShellWords.split("a")), List.of());
        assertThat(job.line().lines().getFirst().hasOption("requeue")).isTrue();
        assertThat(job.toLists()).containsEntry("options-0", ShellWords.split("-n=2"));
    }
}
