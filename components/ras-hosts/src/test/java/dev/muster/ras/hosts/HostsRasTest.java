package dev.muster.ras.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.ras.Host;
import dev.muster.ras.HostSyntax;
import dev.muster.ras.NamedHosts;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostsRasTest extends RasContract {
    @TempDir
    Path folder;

    @Override
    protected Ras component() {
        return new HostsRas();
    }

    @Override
    protected void grant(TestNode node, Map<String, Integer> slotsOfHost) throws IOException {
        List<String> lines = new ArrayList<>();
        slotsOfHost.forEach((name, slots) -> lines.add(name + " slots=" + slots));
        node.withParameter(
                "ras_hosts_default_hostfile",
                Files.write(folder.resolve("hosts"), lines).toString());
    }

    @Test
    void namedHostsLeaveTheDefaultHostfileUnread() {
        TestNode node = new TestNode(0, new VirtualLoop()).withParameter("ras_hosts_default_hostfile", "missing");
        assertThat(component().allocate(node, List.of(new NamedHosts(HostSyntax.parseOption("b,a"), List.of()))))
                .extracting(Host::name)
                .containsExactly("b", "a");
    }
}
