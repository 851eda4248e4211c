package dev.muster.hook.standby;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.hook.Hook;
import dev.muster.odls.RankSpec;
import dev.muster.testkit.HookContract;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandbyHookTest extends HookContract {
    @TempDir
    Path folder;

    @BeforeEach
    void listPackages() {
        machine().node().withParameter("hook_standby_packages", "numpy, torch");
    }

    @Override
    protected Hook component() {
        return new StandbyHook();
    }

    @Override
    protected Path folder() {
        return folder;
    }

    private static StandbySpec spec(String command, int cpu, String... variables) {
        return new StandbySpec(new RankSpec(
                0,
                Stream.of(command.split(" ", -1)).map(Bytes::utf8).toList(),
                Environment.of(Stream.of(variables).map(Bytes::utf8).toList()),
                Bytes.utf8("/"),
                false,
                RankSpec.Input.EMPTY,
                Ranges.of(List.of(cpu))));
    }

    @Test
    void aNameThatIsNoPackageIsRefused() {
        machine().node().withParameter("hook_standby_packages", "torch.nn");
        assertThatThrownBy(this::newJob).hasMessageContaining("no list of top-level packages");
    }

    @Test
    void onlyTheVariablesOfALaunchMayChange() {
        StandbySpec first = spec("python a.py", 0, "MASTER_PORT=1", "WORLD_SIZE=2");
        assertThat(first.standby(List.of("torch")).environment().names()).doesNotContain("MASTER_PORT");
        assertThat(first.differenceFrom(spec("python a.py", 0, "MASTER_PORT=2", "WORLD_SIZE=2")))
                .isEmpty();
        assertThat(first.differenceFrom(spec("python a.py", 0, "WORLD_SIZE=2", "OMP_NUM_THREADS=1")))
                .contains("the variable OMP_NUM_THREADS has changed");
        assertThat(first.differenceFrom(spec("python a.py", 1, "WORLD_SIZE=2")))
                .contains("the ranks are placed or bound differently");
        assertThat(first.differenceFrom(spec("python b.py", 0, "WORLD_SIZE=2"))).isPresent();
    }

    @Test
    void onlyAPythonWithAScriptOrAModuleGetsAStandby() {
        assertThat(spec("/opt/python3.12 -u -W error -m a -c", 0)
                        .standby(List.of("torch"))
                        .command())
                .map(Bytes::toString)
                .startsWith("/opt/python3.12", "-u", "-W", "error", "-c")
                .endsWith("torch", "-m", "a", "-c");
        for (String command :
                List.of("sh a.py", "python", "python -", "python -c pass", "python -i a.py", "python -m")) {
            assertThatThrownBy(() -> spec(command, 0).standby(List.of("torch")))
                    .hasMessageContaining("neither 'python SCRIPT'");
        }
    }
}
