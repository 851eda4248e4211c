package dev.muster.pmi.pmix.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.testkit.TestPmiHost;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProcessSetsTest {
    private final Namespace job =
            new Namespace("j", List.of("n"), TestPmiHost.job(0, 0, 0, 0, 0).map(), List.of(2, 1, 1, 1), 5);

    @Test
    void programsMayShareASetOrHaveNone() {
        ProcessSets sets = new ProcessSets(job, "ocean,,ocean");
        assertThat(sets.names()).containsExactly("ocean");
        assertThat(sets.members("ocean")).extracting(Proc::rank).containsExactly(0, 1, 3);
        assertThat(sets.members("")).isEmpty();
        assertThat(sets.nameOf(3)).contains("");
        assertThat(new ProcessSets(job, "").nameOf(0)).isEmpty();
    }

    @Test
    void aNameWithNoProgramIsRefused() {
        new ProcessSets(job, "a,b,c,d").check();
        assertThatThrownBy(new ProcessSets(job, "a,b,c,d,e")::check)
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("pmi_pmix_psets has 5 names");
    }
}
