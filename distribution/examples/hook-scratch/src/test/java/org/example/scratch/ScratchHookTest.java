package org.example.scratch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.hook.Hook;
import dev.muster.hook.JobOutcome;
import dev.muster.testkit.HookContract;
import dev.muster.testkit.TestHookedJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchHookTest extends HookContract {
    @TempDir
    Path root;

    @Override
    protected Hook component() {
        return new ScratchHook();
    }

    @Override
    protected Path folder() {
        return root;
    }

    @BeforeEach
    void setRoot() {
        machine().node().withParameter("hook_scratch_root", root.toString());
    }

    @Test
    void whatARankLeavesIsRemoved() throws IOException {
        TestHookedJob job = newJob().runPrologs();
        Files.createFile(Path.of(job.start(0).environment().text("TMPDIR").orElseThrow(), "left"));
        job.runEpilogs(JobOutcome.LOST);
        assertThat(root).isEmptyDirectory();
    }
}
