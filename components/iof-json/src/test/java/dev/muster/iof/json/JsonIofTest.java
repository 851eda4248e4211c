package dev.muster.iof.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.core.Bytes;
import dev.muster.iof.Iof;
import dev.muster.iof.JobEvent;
import dev.muster.iof.Output;
import dev.muster.iof.Sink;
import dev.muster.testkit.IofContract;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonIofTest extends IofContract {

    @Override
    protected Iof component() {
        return new JsonIof();
    }

    @Override
    protected Bytes delivered(Output.Channel channel) throws IOException {
        List<Bytes> pieces = new ArrayList<>();
        for (String line : machine().streams().output().toString().lines().toList()) {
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
        assertThat(machine().streams().output().toString().replace('"', '\'').lines())
                .containsExactly(
                        output + "'text':'<\\'a\\'>\\n'}",
                        output + "'base64':'/wo='}",
                        output + "'text':'rest'}",
                        "{'type':'rankExit'," + time + "'host':'head','status':3}");
    }
}
