package dev.muster.server.gpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.rmaps.Device;
import dev.muster.runtime.gpus.GpuReport.DriverDevice;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files here are stand-ins for the drivers', and a missing device file for one that a cgroup denies. */
class GpuDriversTest {
    private static final String FIRST = "0000:17:00.0";
    private static final String SECOND = "0000:65:00.0";
    private static final List<Device> ATTACHED = Stream.of(FIRST, SECOND)
            .map(address -> Device.at(address, Device.Vendor.OTHER, Ranges.NONE))
            .toList();

    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }

    private void nvidia(String address, int minor, String uuid) throws IOException {
        write(
                "proc/driver/nvidia/gpus/" + address + "/information",
                "Model: \t\t Big One\nGPU UUID: \t " + uuid + "\nDevice Minor: \t " + minor + "\nGPU Excluded:\t No\n");
    }

    @Test
    void anNvidiaGpuIsKnownByItsOwnDeviceFile() throws IOException {
        nvidia(FIRST, 1, "GPU-aa");
        nvidia(SECOND, 0, "GPU-bb");
        write("dev/nvidia0", "");
        assertThat(new DriverFiles(root).nvidia(ATTACHED))
                .containsExactly(new DriverDevice(SECOND, "GPU-bb", "Big One", List.of()));
    }

    @Test
    void migDevicesComeFromTheListing() throws IOException {
        nvidia(FIRST, 0, "GPU-????");
        nvidia(SECOND, 1, "GPU-????");
        write("dev/nvidia1", "");
        write("proc/driver/nvidia/capabilities/gpu1/mig/gi3/access", "");
        GpuDrivers drivers =
                new GpuDrivers(new TestNode(0, new VirtualLoop()).withVariable("PATH", root.toString()), root);
        assertThat(drivers.withListing(ATTACHED, Bytes.utf8("""
                GPU 0: Big One (UUID: GPU-bb)
                  MIG 3g.20gb     Device  0: (UUID: MIG-cc)
                  MIG 1g.5gb      Device  1: (UUID: MIG-dd)
                """)))
                .containsExactly(new DriverDevice(SECOND, "GPU-bb", "Big One", List.of("MIG-cc", "MIG-dd")));
        assertThat(drivers.withListing(ATTACHED, Bytes.EMPTY)).isEmpty();
        assertThatThrownBy(drivers::examine).hasMessageContaining("no nvidia-smi");
    }

    @Test
    void amdGpusComeInTheDriversOrder() throws IOException {
        String nodes = "sys/class/kfd/kfd/topology/nodes/";
        write(nodes + "0/properties", "simd_count 0\n");
        write(
                nodes + "2/properties",
                "simd_count 4\nlocation_id 25856\ndomain 0\ndrm_render_minor 128\nunique_id 18446744073709551615\n");
        write(nodes + "3/properties", "simd_count 4\nlocation_id 5888\ndomain 0\ndrm_render_minor 129\n");
        write(nodes + "10/properties", "simd_count 4\nlocation_id 5889\ndomain 0\ndrm_render_minor 130\n");
        for (String device : List.of("kfd", "dri/renderD128", "dri/renderD130")) {
            write("dev/" + device, "");
        }
        assertThat(new DriverFiles(root).amd(ATTACHED))
                .containsExactly(
                        new DriverDevice(SECOND, "GPU-ffffffffffffffff", "", List.of()),
                        new DriverDevice(FIRST, "", "", List.of()));
    }

    @Test
    void intelTilesAreCountedUnderEitherDriver() throws IOException {
        for (String file : List.of("drm/renderD128/dev", "drm/card1/gt/gt0/id", "drm/card1/gt/gt1/id")) {
            write("sys/bus/pci/devices/" + FIRST + "/" + file, "");
        }
        for (String file : List.of("drm/renderD129/dev", "tile0/gt0/id", "tile0/gt1/id")) {
            write("sys/bus/pci/devices/" + SECOND + "/" + file, "");
        }
        write("dev/dri/renderD128", "");
        write("dev/dri/renderD129", "");
        assertThat(new DriverFiles(root).intel(ATTACHED))
                .extracting(gpu -> gpu.parts().size())
                .containsExactly(2, 1);
    }
}
