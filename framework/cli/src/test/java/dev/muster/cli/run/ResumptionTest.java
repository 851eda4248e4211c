package dev.muster.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.cli.options.StoredJob;
import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dialect.ShellWords;
import dev.muster.runtime.snapshots.SavedJob;
import dev.muster.server.node.StoredInput;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumptionTest {
    private final Environment environment = new Environment();

    private Resumption typed(String words, Optional<Path> input) {
        JobLine line = JobLine.parse("run", List.of(), ShellWords.split(words));
        return new Resumption(
                line,
                StoredJob.of(line, Bytes.utf8("/w"), environment, List.of()).toLists(),
                input,
                "snaps");
    }

    private Resumption typed(String words) {
        return typed(words, Optional.empty());
    }

    private Map<String, List<Bytes>> ranOnFour(String words) {
        Map<String, List<Bytes>> job = typed(words).typed();
        job.put(SavedJob.PROGRAM_SIZES, List.of(Bytes.utf8("4")));
        return job;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 4 -H a:4 p                | -np 4 --hostfile new --map-by node p
            -n 4 --timeout 5 p           | --resume --max-restarts 2 --mca btl self p
            -x A=1 -x B=2 p              | -genv B 2 -x A=1 p
            --wdir /w/sub p              | -wd sub p
            -n 6 --min-ranks 2 p         | -n 6 --min-ranks 2 p
            """)
    void howAndWhereTheJobRunsIsNoChange(String before, String now) {
        assertThat(typed(now).requireSame(ranOnFour(before))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            p a b      | p 'a b'    | the command was: p a b now: p 'a b'
            p          | p ''       | the command was: p now: p ''
            -n 4 p     | -n 2 p     | the number of ranks was: 4 now: 2
            -n 4 p     | -n 8 p     | the number of ranks was: 4 now: 8
            -x T=1 p   | -x T=2 p   | the variable T was: 1 now: 2
            -x T=1 p   | p          | the variable T was: 1 now: (none)
            p          | -x T= p    | the variable T was: (none) now: ''
            p          | --wdir x p | the working folder was: /w now: /w/x
            p          | p : q      | the number of programs was: 1 now: 2
            """)
    void whatDecidesTheResultIsRefusedAndShown(String before, String now, String shown) {
        assertThatThrownBy(() -> typed(now).requireSame(ranOnFour(before)))
                .isInstanceOfSatisfying(
                        Refusal.class,
                        refusal -> assertThat(refusal.getMessage().replaceAll("\\s+", " "))
                                .contains(shown));
    }

    @Test
    void anInheritedValueMayChangeAndIsNotShown() {
        environment.set("TMPDIR", "/scratch/1");
        Map<String, List<Bytes>> earlier = ranOnFour("-x TMPDIR p");
        environment.set("TMPDIR", "/scratch/2");
        assertThat(typed("-x TMPDIR p").requireSame(earlier))
                .containsExactly("the variable TMPDIR has another value than in the earlier run");
    }

    @Test
    void restartArgumentsMayBeMendedButNotDropped() {
        Map<String, List<Bytes>> earlier = ranOnFour("--restart-args {dir} p");
        assertThat(typed("--restart-args {dir}/a p").requireSame(earlier))
                .containsExactly("--restart-args was '{dir}' in the earlier run");
        assertThatThrownBy(() -> typed("p").requireSame(earlier)).hasMessageContaining("--restart-args");
    }

    @Test
    void anotherInputFileIsAChange() {
        Map<String, List<Bytes>> earlier = ranOnFour("p");
        new StoredInput(Path.of("/w/in.a"), 0, 9).addTo(earlier);
        assertThat(typed("p", Optional.of(Path.of("/w/in.a"))).requireSame(earlier))
                .isEmpty();
        assertThatThrownBy(() -> typed("p", Optional.of(Path.of("/w/in.b"))).requireSame(earlier))
                .hasMessageContaining("now: /w/in.b");
        assertThatThrownBy(() -> typed("p").requireSame(earlier)).hasMessageContaining("was: /w/in.a");
    }

    @Test
    void ranksThatWereLeftToTheSlotsComeFromTheSnapshot() {
        JobLine sized = typed("-H a:16 p").sizedFor(ranOnFour("-H b:4 p"));
        assertThat(PlacementOptions.request(sized.lines()).programs().getFirst().ranks())
                .hasValue(4);
    }
}
