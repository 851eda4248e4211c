package dev.muster.topology.xml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Environment;
import dev.muster.testkit.TopologySourceContract;
import dev.muster.topology.TopologyQuery;
import dev.muster.topology.TopologySource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlSourceTest extends TopologySourceContract {
    private static final String MACHINE = """
            <topology version="2.0"><object type="Machine" cpuset="0xff"><object type="PU" os_index="%d"/>
            <object type="PCIDev" pci_busid="0000:3b:00.0" pci_type="0302 [10de:20b0] [0000:0000] a1"/></object></topology>
            """;

    @TempDir
    Path folder;

    @Override
    protected TopologySource component() {
        return new XmlSource();
    }

    @BeforeEach
    void writeFiles() throws IOException {
        Files.writeString(folder.resolve(node().hostName() + ".xml"), MACHINE.formatted(1));
        Files.writeString(folder.resolve("other.xml"), MACHINE.formatted(2));
        machine().node().withParameter("topology_xml_file", folder + "/%h.xml");
    }

    @Test
    void theParameterComesBeforeTheJobsVariable() {
        // It is relative to the job's folder, which is the root.
        Environment variables = new Environment().set("HWLOC_XMLFILE", "." + folder + "/other.xml");
        assertThat(read(variables).cpus()).hasToString("1");
        machine().node().withParameter("topology_xml_file", "");
        assertThat(read(variables).cpus()).hasToString("2");
    }

    @Test
    void withoutAFileItLeavesTheHostToTheNextSource() {
        machine().node().withParameter("topology_xml_file", "");
        assertThat(component().read(node(), TopologyQuery.of(new Environment(), "/", ""), _ -> {}, _ -> {}))
                .isEmpty();
    }

    @Test
    void aMissingFileIsRefusedWithWhatNamedIt() {
        machine().node().withParameter("topology_xml_file", "");
        assertThatThrownBy(() -> read(new Environment().set("HWLOC_XMLFILE", folder + "/none")))
                .hasMessageContainingAll(folder + "/none", "unset HWLOC_XMLFILE");
    }
}
