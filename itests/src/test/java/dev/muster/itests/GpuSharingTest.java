package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.StandInGpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sweep in a DVM whose host has three GPUs. They are stand-ins, which only a topology file knows of. */
class GpuSharingTest {
    /** A second job on a GPU finds its folder, and fails. */
    private static final String JOB = """
            mkdir "gpu$CUDA_VISIBLE_DEVICES" || exit
            until [ -e go ]; do sleep 0.05; done
            rmdir "gpu$CUDA_VISIBLE_DEVICES" && echo "$1"
            """;

    @TempDir
    Path folder;

    private static JsonObject json(Muster muster, String command) {
        return JsonParser.parseString(muster.shell(command).success()).getAsJsonObject();
    }

    @Test
    void aSweepKeepsEveryGpuBusyAndSharesNone() throws IOException {
        StandInGpus.write(folder.resolve("machine.xml"), 3);
        Files.writeString(folder.resolve("job"), JOB);
        Files.writeString(folder.resolve("lines"), "a\nb\nc\nd\ne\nf\ng\n");
        Muster muster = Muster.local().in(folder).env("MUSTER_DVM_DIR", folder.resolve("dvms"));
        muster.shell("muster dvm start --name g -H localhost:8 --mca topology_xml_file \"$PWD/machine.xml\"")
                .success();
        try (Run sweep = muster.startShell("exec muster run --dvm g --each lines -n 1 --gpus-per-rank 1 sh job {}")) {
            Run.await(
                    sweep::toString,
                    () -> !sweep.isAlive()
                            || IntStream.range(0, 3).allMatch(gpu -> Files.exists(folder.resolve("gpu" + gpu))));

            assertThat(sweep.err()).isEmpty();

            JsonObject host = json(muster, "muster dvm list --json")
                    .getAsJsonArray("dvms")
                    .get(0)
                    .getAsJsonObject()
                    .getAsJsonArray("hosts")
                    .get(0)
                    .getAsJsonObject();
            assertThat(List.of(host.get("gpus"), host.get("gpusUsed"), host.get("gpusHeld")))
                    .hasToString("[3, 3, [0,1,2]]");
            List<JsonObject> jobs = json(muster, "muster ps --json").getAsJsonArray("jobs").asList().stream()
                    .map(JsonElement::getAsJsonObject)
                    .filter(job -> job.get("command").toString().contains("sh job"))
                    .toList();
            assertThat(jobs)
                    .flatMap(job -> job.getAsJsonArray("ranks").asList())
                    .map(rank -> rank.getAsJsonObject().get("gpus").toString())
                    .containsExactlyInAnyOrder("[0]", "[1]", "[2]");
            assertThat(muster.shell("muster run --dvm g -n 4 --gpus-per-rank 1 true")
                            .failure(125))
                    .contains("too few GPUs", "localhost: 3 GPUs");

            Files.createFile(folder.resolve("go"));
            assertThat(sweep.finish().successLines()).containsExactlyInAnyOrder("a", "b", "c", "d", "e", "f", "g");
        } finally {
            muster.shell("muster dvm stop --name g").success();
        }
    }
}
