package dev.muster.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HwlocXmlTest {
    /** The second socket's GPU has the lower address, and its CPU 3 has no L3 cache. */
    private static final String TWO_SOCKETS = """
            <?xml version="1.0"?><!DOCTYPE topology SYSTEM "hwloc2.dtd">
            <topology version="2.0"><object type="Machine" cpuset="0xf" allowed_cpuset="0xf" allowed_nodeset="0xf...f">
              <object type="Package" cpuset="0x3">
                <object type="NUMANode" os_index="0" cpuset="0x3" subtype="HBM" local_memory="16"/>
                <object type="NUMANode" os_index="2" cpuset="0x3" local_memory="64"/>
                <object type="L3Cache" cpuset="0x3"><object type="L1iCache" cpuset="0x3" cache_type="2">
                  <object type="Core" cpuset="0x3"><object type="PU" os_index="0"/><object type="PU" os_index="1"/></object>
                </object></object>
                <object type="Bridge"><object type="PCIDev" pci_busid="0000:b1:00.0" pci_type="0302 [10de:20b0] [0000:0000] a1">
                  <object type="OSDev" name="nvml0" osdev_type="5"><info name="NVIDIAUUID" value="GPU-a"/></object>
                </object></object>
              </object>
              <object type="Package" cpuset="0xc">
                <object type="NUMANode" os_index="1" cpuset="0xc"/>
                <object type="L3Cache" cpuset="0x4"><object type="PU" os_index="2"/></object><object type="PU" os_index="3"/>
                <object type="PCIDev" pci_busid="0000:1a:00.0" pci_type="0302 [10de:20b0] [0000:0000] a1"/>
              </object>
            </object>
            <cpukind cpuset="0xc"><info name="CoreType" value="IntelAtom"/></cpukind><cpukind cpuset="0x3"/></topology>
            """;

    /** Each goes over the wire, as it would from a daemon. */
    private static Topology parse(String xml) {
        WireWriter out = new WireWriter();
        HwlocXml.parse(xml.getBytes(UTF_8), "it").write(out);
        return Topology.read(new WireReader(out.toBytes()));
    }

    private static String parts(Topology machine, Level level) {
        return machine.parts(level).stream().map(part -> part.cpus().toString()).collect(Collectors.joining(" "));
    }

    private static Topology withDevices(String version, String devices) {
        return parse("<topology version='" + version + "'><object type='Machine' cpuset='0x1'>"
                + "<object type='PU' os_index='0'/>" + devices + "</object></topology>");
    }

    private static String pci(String address, String type, String inside) {
        return "<object type='PCIDev' pci_busid='" + address + "' pci_type='" + type + " [0000:0000] 01'>" + inside
                + "</object>";
    }

    @Test
    void readsCachesKindsAndMemory() {
        Topology machine = parse(TWO_SOCKETS);
        assertThat(parts(machine, Level.CORE)).isEqualTo("0-1 2 3");
        assertThat(parts(machine, Level.L3CACHE)).isEqualTo("0-1 2");
        assertThat(machine.has(Level.L1CACHE)).isFalse();
        assertThatThrownBy(() -> machine.parts(Level.L2CACHE)).hasMessageContaining("no L2 cache");
        assertThat(machine.coreKinds().getFirst()).isEqualTo(new Topology.CoreKind("IntelAtom", Ranges.of(2, 3)));
        assertThat(machine.threads()).extracting(Topology.Cpu::numa).containsExactly(2, 2, 1, 1);
        assertThat(machine.numaNodes()).extracting(Topology.NumaNode::bytes).containsExactly(16L, 0L, 64L);
    }

    @Test
    void gpusAreInPciOrderAndKeepCpusThatAreNotAllowed() {
        Topology machine =
                parse(TWO_SOCKETS.replace("\"0xf\" allowed_nodeset=\"0xf...f", "\"0x2\" allowed_nodeset=\"0x2"));
        assertThat(machine.cpus()).hasToString("1");
        assertThat(machine.numaNodes()).extracting(Topology.NumaNode::id).containsExactly(1);
        assertThat(machine.gpus())
                .extracting(gpu -> gpu + " " + gpu.nearCpus() + " " + gpu.uuid() + gpu.names())
                .containsExactly("0000:1a:00.0 2-3 []", "0000:b1:00.0 0-1 GPU-a[nvml0]");
    }

    /** Each kind is given as its top speed, with its base speed after a slash if that is known. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2800 3900 3900      | 2800 MHz,3900 MHz,3900 MHz
            4900/3700 5300/3700 | 3700 MHz,3700 MHz
            1800 2400 3000      | ,,
            """)
    void kindsWithoutANameAreKnownByOneOfTwoSpeeds(String speeds, String names) {
        String kinds = speeds.replaceAll(
                        "(?<![0-9/])[0-9/]+",
                        "<cpukind cpuset='0x1'><info name='FrequencyMaxMHz' value='$0'/></cpukind>")
                .replaceAll("/([0-9]+)", "'/><info name='FrequencyBaseMHz' value='$1");
        assertThat(parse(TWO_SOCKETS.replaceAll("<cpukind.*/>", kinds)).coreKinds())
                .extracting(Topology.CoreKind::name)
                .containsExactly(names.split(",", -1));
    }

    @Test
    void readsVersion1() {
        Topology machine = parse("""
                <topology><object type="Machine" cpuset="0x00000001,,0x3" online_cpuset="0x00000001,,0x1">
                  <object type="NUMANode" os_index="4" cpuset="0x00000001,,0x3"><object type="Socket" cpuset="0x1,,0x3">
                    <object type="Cache" depth="2" cache_type="0" cpuset="0x1,,0x3">
                      <object type="Cache" depth="1" cache_type="2" cpuset="0x1,,0x3">
                        <object type="PU" os_index="0"/><object type="PU" os_index="1"/><object type="PU" os_index="64"/>
                  </object></object></object></object>
                  <object type="NUMANode" os_index="5" cpuset="0x0"/>
                </object></topology>""");
        assertThat(parts(machine, Level.L2CACHE)).isEqualTo("0,64");
        assertThat(machine.has(Level.L1CACHE)).isFalse();
        assertThat(machine.threads()).extracting(Topology.Cpu::numa).containsOnly(4);
        assertThat(machine.numaNodes()).extracting(Topology.NumaNode::id).containsExactly(4, 5);
    }

    @ParameterizedTest
    @CsvSource({
        "0000:01:00.0, 0300 [10de:2684], NVIDIA",
        "0000:01:00.0, 0380 [1002:7408], AMD",
        "0000:01:00.0, 1200 [1002:74a1], AMD",
        "0000:01:00.0, 0300 [1002:744c], AMD",
        "0000:18:00.0, 0380 [8086:0bd5], INTEL",
        "0000:01:03.0, 0300 [1002:515e], ''",
        "0000:03:00.0, 0300 [1a03:2000], ''",
        "0000:03:00.0, 0300 [102b:0536], ''",
        "0000:00:02.0, 0300 [8086:46a6], ''",
        "0000:00:0b.0, 1200 [8086:7d1d], ''",
        "0000:c1:00.0, 0680 [10de:1af1], ''",
        "0000:01:00.1, 0403 [10de:22ba], ''"
    })
    void consolesSwitchesAndAudioAreNoGpus(String address, String type, String vendor) {
        assertThat(withDevices("2.0", pci(address, type, "")).gpus().stream()
                        .map(gpu -> gpu.vendor().name())
                        .collect(Collectors.joining()))
                .isEqualTo(vendor);
    }

    @Test
    void aProcessorsGraphicsDoNotCountBesideACard() {
        String both = pci("0000:01:00.0", "0300 [1002:164e]", "") + pci("10000:02:00.0", "0300 [10de:2684]", "");
        assertThat(withDevices("2.0", both).gpus()).hasToString("[10000:02:00.0]");
    }

    @Test
    void aGpuThatIsNotOnPciCountsOnce() {
        assertThat(withDevices("2.0", "<object type='OSDev' name='cuda0'/><object type='OSDev' name='nvml0'/>")
                        .gpus())
                .hasToString("[nvml0]");
    }

    @ParameterizedTest
    @CsvSource({"2.0, 3, true", "2.0, 2, false", "3.0, 48, true", "3.0, 3, false"})
    void eachVersionMarksRdmaInItsOwnWay(String version, int type, boolean fabric) {
        String port = "<object type='OSDev' name='port' osdev_type='" + type + "'/>";
        assertThat(withDevices(version, pci("0000:05:00.0", "0200 [15b3:101d]", port))
                        .nics())
                .extracting(Device::isOnFabric)
                .containsExactly(fabric);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            </topology>          | ''                    | line
            version="2.0"        | version="4.0"         | its version is 4.0
            topology             | html                  | starts with <html>
            os_index="3"         | os_index="2"          | CPU 2 twice
            os_index="3"         | os_index="-3"         | the os_index of a PU is '-3'
            cpuset="0x4"         | cpuset="four"         | the cpuset of a L3Cache is 'four'
            allowed_cpuset="0xf" | allowed_cpuset="0x10" | allows none of its CPUs
            0000:1a:00.0         | 1a                    | pci_busid
            """)
    void aDamagedFileIsRefused(String part, String replacement, String words) {
        assertThatThrownBy(() -> parse(TWO_SOCKETS.replace(part, replacement)))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(words, "lstopo");
    }

    @Test
    void noOtherFileIsRead(@TempDir Path folder) throws IOException {
        Path other = Files.writeString(folder.resolve("other"), "<object type='PU' os_index='0'/>");
        assertThatThrownBy(() -> parse("<!DOCTYPE topology [<!ENTITY pu SYSTEM '" + other.toUri()
                        + "'>]><topology><object type='Machine'>&pu;</object></topology>"))
                .isInstanceOf(Refusal.class);
    }
}
