package dev.muster.hook.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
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

class ScriptHookTest extends HookContract {
    @TempDir
    Path folder;

    @Override
    protected Hook component() {
        return new ScriptHook();
    }

    @Override
    protected Path folder() {
        return folder;
    }

    private void set(String parameter, String name, String script) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + script + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        machine().node().withParameter("hook_script_" + parameter, name);
    }

    @BeforeEach
    void setEveryScript() throws IOException {
        for (String step :
                "prolog epilog wrapper head_prolog head_epilog user_prolog user_epilog user_wrapper".split(" ", -1)) {
            set(step, step, "echo $MUSTER_HOOK $MUSTER_LOCAL_RANKS $MUSTER_JOB_OUTCOME $MUSTER_JOB_STATUS >>log");
        }
    }

    @Test
    void theUsersScriptsRunInsideTheSitesAndTheNodesInsideTheHeads() {
        TestHookedJob job = newJob().runPrologs();
        assertThat(job.start(0).command())
                .containsExactly(folder + "/wrapper", folder + "/user_wrapper", "app", "argument");
        job.runEpilogs(JobOutcome.of(JobOutcome.Kind.TIMED_OUT, 124));
        assertThat(folder.resolve("log")).hasContent("""
                head_prolog
                prolog 0,1
                user_prolog 0,1
                user_epilog 0,1 timed_out 124
                epilog 0,1 timed_out 124
                head_epilog timed_out 124
                """);
    }

    @Test
    void aScriptLearnsOfTheJob() throws IOException {
        set(
                "prolog",
                "tell",
                "echo $MUSTER_JOB_USER $MUSTER_JOB_HOSTS $MUSTER_SIZE $MUSTER_LOCAL_HOST $MUSTER_LOCAL_SIZE"
                        + " $MUSTER_JOB_PROGRAM $MUSTER_JOB_DIR >told");
        newJob().runPrologs();
        assertThat(folder.resolve("told")).hasContent("tester head,node1 4 head 2 app " + folder);
    }

    @Test
    void aFailingScriptShowsItsLastLines() throws IOException {
        set("prolog", "fail", "echo no disk; echo at all >&2; exit 3");
        assertThatThrownBy(newJob()::runPrologs)
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("fail ended with status 3\n  no disk\n  at all\n");
    }

    @Test
    void aMissingEpilogRefusesTheJobOnceAndFailsTheDoctorsCheck() {
        machine().node().withParameter("hook_script_epilog", "/nowhere/epilog");
        TestHookedJob job = newJob();
        assertThatThrownBy(job::runPrologs).hasMessageContaining("hook_script_epilog names '/nowhere/epilog'");
        job.runEpilogs(JobOutcome.of(JobOutcome.Kind.REFUSED, 125));
        assertThatThrownBy(() -> component().examine(node())).hasMessageContaining("/nowhere/epilog");
    }
}
