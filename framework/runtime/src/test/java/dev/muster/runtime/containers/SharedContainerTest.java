package dev.muster.runtime.containers;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.odls.RankSpec;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SharedContainerTest {
    private static final String FIRST = "apptainer exec --sharens -B /data a.sif app";

    private final SharedContainer container = new SharedContainer();
    private final Environment environment = new Environment();

    private void enter(int launch, String job, String command) {
        List<Bytes> words = Stream.of(command.split(" ")).map(Bytes::utf8).toList();
        container.enter(
                launch,
                job,
                new RankSpec(0, words, environment, Bytes.utf8("/jobs"), true, RankSpec.Input.EMPTY, Ranges.NONE));
    }

    @BeforeEach
    void startTheFirstJob() {
        enter(0, "first", FIRST);
    }

    @Test
    void theSameJobMayRunOtherProgramsOfTheImage() {
        assertThatCode(() -> enter(0, "first", "apptainer exec --sharens -B /data ./a.sif/ other"))
                .doesNotThrowAnyException();
    }

    @Test
    void anotherImageIsRefused() {
        assertThatThrownBy(() -> enter(0, "first", "apptainer -c conf exec --dns x --sharens -c b.sif app"))
                .hasMessageContaining("would run /jobs/b.sif in the container of /jobs/a.sif");
    }

    @Test
    void soAreOtherOptions() {
        assertThatThrownBy(() -> enter(0, "first", "apptainer exec --sharens -B /other a.sif app"))
                .hasMessageContaining("with the options of another program");
    }

    @Test
    void anotherJobIsRefusedUntilEveryLaunchOfTheFirstIsGone() {
        enter(1, "first", FIRST);
        container.leave(0);
        assertThatThrownBy(() -> enter(2, "second", FIRST)).hasMessageContaining("the container of another job");
        container.leave(1);
        assertThatCode(() -> enter(3, "second", FIRST)).doesNotThrowAnyException();
    }

    @Test
    void onlyTheOptionOrItsVariableCounts() {
        String plain = "apptainer exec b.sif app --sharens";
        assertThatCode(() -> enter(1, "second", plain)).doesNotThrowAnyException();
        environment.set("APPTAINER_SHARENS", 1);
        assertThatThrownBy(() -> enter(1, "second", plain)).hasMessageContaining("another job");
    }
}
