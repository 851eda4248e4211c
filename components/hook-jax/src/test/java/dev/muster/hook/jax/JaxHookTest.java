package dev.muster.hook.jax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.hook.Hook;
import dev.muster.hook.JobOutcome;
import dev.muster.testkit.HookContract;
import dev.muster.testkit.TestHookedJob;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JaxHookTest extends HookContract {
    @TempDir
    Path folder;

    @Override
    protected Hook component() {
        return new JaxHook();
    }

    @Override
    protected Path folder() {
        return folder;
    }

    @Test
    void aRankGetsTheCoordinatorAndTheSignOfOpenMpi() {
        TestHookedJob job = newJob().runPrologs();
        Environment variables = job.start(1).environment();
        String coordinator =
                "127.0.0.1:" + variables.text("JAX_COORDINATOR_PORT").orElseThrow();
        assertThat(variables.text("JAX_COORDINATOR_ADDRESS")).contains(coordinator);
        assertThat(variables.text("OMPI_MCA_orte_hnp_uri")).contains("0.0;tcp://" + coordinator);
        assertThat(variables.text("JAX_LOCAL_DEVICE_IDS")).isEmpty();
        job.runEpilogs(JobOutcome.LOST);
    }

    @Test
    void theUsersBindAddressGetsTheChosenPort() {
        machine().node().withVariable("JAX_COORDINATOR_BIND_ADDRESS", "[::1]:1");
        TestHookedJob job = newJob();
        Environment variables = job.start(0).environment();
        assertThat(variables.text("JAX_COORDINATOR_BIND_ADDRESS"))
                .contains("[::1]:" + variables.text("JAX_COORDINATOR_PORT").orElseThrow());
        assertThat(job.warnings()).singleElement().asString().contains("[::1]:1", "hook_jax_port");
        job.runEpilogs(JobOutcome.LOST);
    }

    @Test
    void aRanksGpusAreItsLocalDevices() {
        machine().node().withVariable("JAX_LOCAL_DEVICE_IDS", "7");
        TestHookedJob job = newJob().withGpus(Ranges.of(2, 3));
        assertThat(job.start(1).environment().text("JAX_LOCAL_DEVICE_IDS")).contains("2,3");
        assertThat(job.warnings()).singleElement().asString().contains("JAX_LOCAL_DEVICE_IDS=7");
        job.runEpilogs(JobOutcome.LOST);
    }
}
