package dev.muster.hook.torch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.hook.Hook;
import dev.muster.hook.JobOutcome;
import dev.muster.testkit.HookContract;
import dev.muster.testkit.TestHookedJob;
import java.net.InetAddress;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TorchHookTest extends HookContract {
    @TempDir
    Path folder;

    @Override
    protected Hook component() {
        return new TorchHook();
    }

    @Override
    protected Path folder() {
        return folder;
    }

    @Test
    void aRankGetsWhatTorchrunGives() {
        machine().node().withVariable("TORCHELASTIC_USE_AGENT_STORE", "True").withParameter("hook_torch_run_id", "r7");
        TestHookedJob job = newJob().runPrologs();
        Environment first = job.start(1).environment();
        assertThat(first.entries())
                .map(Bytes::toString)
                .contains(
                        "RANK=1",
                        "ROLE_RANK=1",
                        "LOCAL_RANK=1",
                        "GROUP_RANK=0",
                        "WORLD_SIZE=2",
                        "ROLE_WORLD_SIZE=2",
                        "LOCAL_WORLD_SIZE=2",
                        "GROUP_WORLD_SIZE=1",
                        "ROLE_NAME=default",
                        "MASTER_ADDR=" + InetAddress.getLoopbackAddress().getHostAddress(),
                        "TORCHELASTIC_RUN_ID=r7",
                        "TORCHELASTIC_RESTART_COUNT=0",
                        "TORCHELASTIC_MAX_RESTARTS=0",
                        "TORCHELASTIC_USE_AGENT_STORE=False",
                        "TORCH_NCCL_ASYNC_ERROR_HANDLING=1");
        Environment again = job.restart().start(1).environment();
        assertThat(again.text("TORCHELASTIC_RESTART_COUNT")).contains("1");
        assertThat(again.text("MASTER_PORT")).isPresent().isNotEqualTo(first.text("MASTER_PORT"));
        assertThat(job.warnings()).isEmpty();
        job.runEpilogs(JobOutcome.LOST);
    }

    @Test
    void theUserIsToldOfAPortThatGivesWay() {
        machine().node().withVariable("MASTER_PORT", "1");
        TestHookedJob job = newJob();
        assertThat(job.start(0).environment().text("MASTER_PORT").orElseThrow()).isNotEqualTo("1");
        assertThat(job.warnings()).singleElement().asString().contains("MASTER_PORT=1", "hook_torch_port");
        job.runEpilogs(JobOutcome.LOST);
    }

    @Test
    void theLocalRankIsTheNumberOfTheRanksFirstGpu() {
        TestHookedJob job = newJob();
        assertThat(job.withGpus(Ranges.of(0)).start(1).environment().text("LOCAL_RANK"))
                .contains("0");
        assertThat(job.withGpus(Ranges.of(2, 3)).start(1).environment().text("LOCAL_RANK"))
                .contains("2");
        job.runEpilogs(JobOutcome.LOST);
    }
}
