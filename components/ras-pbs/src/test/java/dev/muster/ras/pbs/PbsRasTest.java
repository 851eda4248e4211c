package dev.muster.ras.pbs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.ras.Ras;
import dev.muster.testkit.RasContract;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PbsRasTest extends RasContract {
    @TempDir
    Path folder;

    @Override
    protected Ras component() {
        return new PbsRas();
    }

    @Override
    protected void grant(TestNode node, Map<String, Integer> slotsOfHost) throws IOException {
        StringBuilder text = new StringBuilder();
        slotsOfHost.forEach((name, slots) -> text.append((name + "\n").repeat(slots)));
        node.withVariable(
                PbsRas.FILE, Files.writeString(folder.resolve("nodes"), text).toString());
    }

    @Test
    void refusesAFileThatIsMissingEmptyOrDamaged() throws IOException {
        Path file = folder.resolve("nodes");
        TestNode node = new TestNode(0, new VirtualLoop()).withVariable(PbsRas.FILE, file.toString());
        assertThatThrownBy(() -> component().allocate(node, List.of())).hasMessageContaining("read the PBS_NODEFILE");
        Files.writeString(file, "\n");
        assertThatThrownBy(() -> component().allocate(node, List.of())).hasMessageContaining("NODEFILE) has no host");
        Files.writeString(file, "a\nb c\n");
        assertThatThrownBy(() -> component().allocate(node, List.of())).hasMessageContainingAll(PbsRas.FILE, "line 2");
    }
}
