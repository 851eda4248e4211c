package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dialect.ShellWords;
import dev.muster.pmi.OtherJobs;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.job.SpawnBuilder;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.server.job.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A spawn's info keys mean what the options of a run mean. */
class SpawnLineTest {
    private static JobRequest run(String options) {
        JobLine line = JobLine.parse("run", List.of(), ShellWords.split(options + " p"));
        return JobOptions.request(line, Environment.of(ShellWords.split("PATH=/bin")), List.of(), Caller.SELF);
    }

    /** Each program has 8 ranks. */
    private static SpawnBuilder spawn(String parentOptions, String... keysOfEach) {
        List<OtherJobs.ProgramWithKeys> programs = new ArrayList<>();
        for (String words : keysOfEach) {
            Map<String, List<Bytes>> keys = new LinkedHashMap<>();
            for (Bytes word : ShellWords.split(words)) {
                String[] parts = word.toString().split("=", 2);
                keys.computeIfAbsent(parts[0], _ -> new ArrayList<>()).add(Bytes.utf8(parts[1]));
            }
            programs.add(new OtherJobs.ProgramWithKeys(
                    new OtherJobs.Program(
                            List.of(Bytes.utf8("child")), new Environment(), 8, Optional.empty(), Optional.empty()),
                    keys));
        }
        JobRequest parent = run(parentOptions);
        return new SpawnBuilder(parent, parent.programs().getFirst(), programs);
    }

    private static String describe(PlacementRequest placement) {
        return List.of(
                        placement.programs(),
                        placement.policy().mapBy(),
                        placement.numbering(),
                        placement.oversubscribe(),
                        placement.noLocal(),
                        placement.binding())
                .toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --map-by node -H a             | ''                                   | ''
            ''                             | map_by=node map_by=node              | --map-by node
            ''                             | map_by=PPR:2:NODE                    | --map-by ppr:2:node
            ''                             | ppr=2:n mapper=ppr                   | --map-by ppr:2:node
            ''                             | ppr=1:numa                           | --map-by ppr:1:numa
            ''                             | mapper=seq                           | --map-by seq
            ''                             | mapper=round_robin rank_by=fill      | --rank-by slot
            ''                             | rank_by=node bind_to=socket          | --rank-by node --bind-to socket
            ''                             | hostfile=f add-host=a                | --hostfile f
            ''                             | add-host=a:2,b                       | -H a:2,b
            ''                             | add-hostfile=f                       | --hostfile f
            --bind-to numa --cpu-set 2-5   | map_by=node                          | --map-by node --bind-to numa --cpu-set 2-5
            --bind-to numa --nolocal       | bind_to=none                         | --bind-to none --nolocal
            --bind-to numa                 | map_by=slot:PE=2                     | --map-by slot:PE=2
            --oversubscribe                | map_by=:NOOVERSUBSCRIBE              | --nooversubscribe
            ''                             | map_by=:OVERSUBSCRIBE                | --oversubscribe
            """)
    void keysAndInheritanceEqualOptions(String parent, String keys, String same) {
        assertThat(describe(spawn(parent, keys).request().placement()))
                .isEqualTo(describe(run("-n 8 " + same).placement()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            map_by=node map_by=slot | ""           | map_by is both 'node' and 'slot'
            bind_to=core            | bind_to=numa | stand for '--bind-to core --bind-to numa'
            map_by=node ppr=1:n     | ""           | map_by contradicts ppr
            rank_by=span            | ""           | --rank-by span cannot number ranks
            mapper=mindist          | ""           | mapper is 'mindist'
            mapper=seq map_by=node  | ""           | mapper is 'seq'
            ompi_stdin_target=0     | ""           | no standard input
            pmix.job.time=5         | ""           | pmix.job.time is not supported
            soft=1:8:0              | ""           | soft cannot be '1:8:0'
            soft=1,                 | ""           | soft cannot be '1,'
            soft=0,9:12             | ""           | no number of ranks from 1 to 8
            """)
    void whatCannotBeHonouredIsRefused(String first, String second, String message) {
        assertThatThrownBy(() -> spawn("", first, second).request())
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void aProgramRunsOnAllThatItAdds(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), "a slots=2\nb\n");
        SpawnBuilder spawn = spawn("", "add-host=c:3 add-hostfile=" + file);
        assertThat(spawn.addedHosts())
                .map(list -> list.hosts() + " " + list.hostfile())
                .containsExactly("c:3 null", "null " + file);
        assertThat(spawn.request().placement().programs().getFirst().hosts()).isEqualTo("a:2,b,c:3");
    }

    @Test
    void aPrefixComesFirstInThePaths() {
        assertThat(spawn("", "ompi_prefix=/o")
                        .request()
                        .programs()
                        .getFirst()
                        .variables()
                        .entries())
                .map(Bytes::toString)
                .containsExactlyInAnyOrder("PATH=/o/bin:/bin", "LD_LIBRARY_PATH=/o/lib");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            soft=1:8          | soft=1:8    | 99 | [8, 8]
            soft=1:8          | soft=2:8    | 7  | [5, 2]
            soft=-3:100:3     | ''          | 15 | [6, 8]
            soft=9:1:-2       | soft=1,2,4  | 10 | [7, 2]
            soft=2:9999999999 | soft=4      | 6  | [2, 4]
            """)
    void softTakesTheMostThatFit(String first, String second, int slots, String sizes) {
        assertThat(fit(spawn("", first, second), slots)).hasToString(sizes);
    }

    @Test
    void softFailsIfTheFewestDoNotFit() {
        assertThatThrownBy(() -> fit(spawn("", "soft=3:8"), 2)).hasMessageStartingWith("no room for [3]");
    }

    private static List<Integer> fit(SpawnBuilder spawn, int slots) {
        return spawn.soft().orElseThrow().largest(sizes -> {
            if (sizes.stream().mapToInt(Integer::intValue).sum() > slots) {
                throw new Refusal("no room for " + sizes, "Ask for fewer.");
            }
            return sizes;
        });
    }
}
