package dev.muster.ras.sge;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.ras.Ras;
import dev.muster.testkit.RasContract;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SgeRasTest extends RasContract {
    @TempDir
    Path folder;

    @Override
    protected Ras component() {
        return new SgeRas();
    }

    @Override
    protected void grant(TestNode node, Map<String, Integer> slotsOfHost) throws IOException {
        List<String> lines = new ArrayList<>(List.of("full 0 all.q@full UNDEFINED"));
        slotsOfHost.forEach((name, slots) -> lines.add(name + " " + slots + " all.q@" + name + " 0,0:0,1"));
        node.withVariable(SgeRas.FILE, Files.write(folder.resolve("pe"), lines).toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"b", "b all.q@b", "b -1 all.q@b"})
    void refusesALineWithNoCount(String line) throws IOException {
        Path file = Files.write(folder.resolve("pe"), List.of("a 1", line));
        TestNode node = new TestNode(0, new VirtualLoop()).withVariable(SgeRas.FILE, file.toString());
        assertThatThrownBy(() -> component().allocate(node, List.of()))
                .hasMessageContainingAll(SgeRas.FILE, "line 2", "slots for b");
    }
}
