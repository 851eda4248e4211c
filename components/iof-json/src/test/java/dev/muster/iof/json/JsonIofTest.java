package dev.muster.iof.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.iof.Iof;
import dev.muster.iof.JobEvent;
import dev.muster.iof.Output;
import dev.muster.iof.Sink;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Native;
import dev.muster.posix.StandardStreams;
import dev.muster.testkit.IofContract;
import dev.muster.testkit.RealTimeLoop;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Points this JVM's own standard output at a file for the length of each test. */
class JsonIofTest extends IofContract {
    private final RealTimeLoop loop = new RealTimeLoop();
    private final TestNode node = new TestNode(0, loop).withFacility(new StandardStreams(loop));
    private final long saved = libc("dup", StandardStreams.OUTPUT);

    @TempDir
    Path folder;

    private static long libc(String name, long... arguments) {
        return Native.call(
                Linker.nativeLinker().defaultLookup().findOrThrow(name).address(), arguments);
    }

    private static void printTo(int descriptor) {
        assertThat((int) libc("dup2", descriptor, StandardStreams.OUTPUT)).isEqualTo(StandardStreams.OUTPUT);
        Descriptors.close(descriptor);
    }

    @BeforeEach
    void printToFile() {
        printTo(Descriptors.open(Bytes.utf8(folder + "/out"), Descriptors.WRITE_ONLY | Descriptors.CREATE));
    }

    @AfterEach
    void restore() {
        printTo((int) saved);
    }

    @Override
    protected Iof component() {
        return new JsonIof();
    }

    @Override
    protected Node node() {
        return node;
    }

    @Override
    protected void runFor(Duration span) {
        long endNs = loop.nowNs() + span.toNanos();
        loop.runUntil(() -> loop.nowNs() >= endNs);
    }

    @Override
    protected Bytes delivered(Output.Channel channel) throws IOException {
        List<Bytes> pieces = new ArrayList<>();
        for (String line : Files.readAllLines(folder.resolve("out"))) {
            JsonObject record = JsonParser.parseString(line).getAsJsonObject();
            if (record.has("stream") && record.get("stream").getAsString().equalsIgnoreCase(channel.name())) {
                pieces.add(
                        record.has("text")
                                ? Bytes.utf8(record.get("text").getAsString())
                                : Bytes.wrap(Base64.getDecoder()
                                        .decode(record.get("base64").getAsString())));
            }
        }
        return Bytes.join(pieces);
    }

    @Test
    void eachLineAndEventIsARecordAndTagsAddNothing() throws IOException {
        Sink sink = open(true);
        write(sink, 1, Output.Channel.STDERR, "<\"a\">\n\377\nrest");
        sink.event(new JobEvent("rankExit", Instant.EPOCH, Map.of("status", 3, "host", "head")));
        complete(sink::close);
        String time = "'time':'1970-01-01T00:00:00.000Z',";
        String output = "{'type':'output'," + time + "'rank':1,'host':'head','stream':'stderr',";
        assertThat(Files.readString(folder.resolve("out")).replace('"', '\'').lines())
                .containsExactly(
                        output + "'text':'<\\'a\\'>\\n'}",
                        output + "'base64':'/wo='}",
                        output + "'text':'rest'}",
                        "{'type':'rankExit'," + time + "'host':'head','status':3}");
    }

    @Test
    void aFullDiskIsAnError() {
        printTo(Descriptors.open(Bytes.utf8("/dev/full"), Descriptors.WRITE_ONLY));
        write(open(false), 0, Output.Channel.STDOUT, "lost\n");
        assertThat(troubles).singleElement().asString().contains("cannot write to standard output");
    }
}
