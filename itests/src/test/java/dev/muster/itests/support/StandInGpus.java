package dev.muster.itests.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** NVIDIA GPUs that only a topology file knows of. GPU n has the UUID {@code GPU-an}. */
public final class StandInGpus {
    private static final String GPU = """
            <object type="PCIDev" pci_busid="0fff:1%1$d:00.0" pci_type="0302 [10de:20b0] [0000:0000] a1">
              <object type="OSDev" name="nvml%1$d" osdev_type="1"><info name="NVIDIAUUID" value="GPU-a%1$d"/></object>
            </object>
            """;

    private StandInGpus() {}

    /** The file has more CPUs than this machine, and Muster keeps those that it may use. */
    public static Path write(Path file, int gpus) throws IOException {
        String cpus = IntStream.range(0, 1024)
                .mapToObj("<object type=\"PU\" os_index=\"%d\"/>"::formatted)
                .collect(Collectors.joining());
        String devices = IntStream.range(0, gpus).mapToObj(GPU::formatted).collect(Collectors.joining());
        return Files.writeString(
                file, "<topology version=\"2.0\"><object type=\"Machine\">" + cpus + devices + "</object></topology>");
    }
}
