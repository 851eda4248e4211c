package dev.muster.itests.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** On the test cluster, a dialect does with a line what its launcher does. */
class RealLaunchersTest {
    @TempDir
    Path folder;

    private LineRunner runner() {
        Muster head = Cluster.head();
        List<String> onHead = new ArrayList<>(List.of("env"));
        head.variables().forEach((name, value) -> onHead.add(name + "=" + value));
        onHead.addAll(head.prefix());
        return new LineRunner(onHead, folder, Needs.PEERS, head.home(), Optional.empty());
    }

    /** Every third case goes through the dialect's own command. */
    static Stream<Arguments> recorded() {
        List<String> cases = Run.read(Muster.ROOT.resolve("itests/src/test/resources/dialects.jsonl"))
                .lines()
                .toList();
        assertThat(cases).hasSize(33);
        return IntStream.range(0, cases.size()).mapToObj(i -> Arguments.of(cases.get(i), i % 3 == 1));
    }

    @ParameterizedTest
    @MethodSource("recorded")
    void aRecordedLineHasItsRecordedResult(String json, boolean throughCommand) throws IOException {
        JsonObject recorded = JsonParser.parseString(json).getAsJsonObject();
        String dialect = recorded.get("dialect").getAsString();
        Peer peer = Stream.of(Peer.values())
                .filter(candidate -> candidate.dialect.equals(dialect))
                .findFirst()
                .orElseThrow();
        Path agent = Files.writeString(folder.resolve("agent"), "#!/bin/sh\ntouch \"$0.ran\"\nexec ssh \"$@\"\n");
        assertThat(agent.toFile().setExecutable(true)).isTrue();
        String command = "'" + Muster.HOME + "/mpi/" + dialect + "/bin/" + (peer.isOpenMpi() ? "mpirun'" : "mpiexec'");

        Answer answer =
                runner().under(throughCommand ? command : peer.standIn(Muster.HOME), peer, line(recorded, agent));

        assertThat(answer.ran()).as(answer.describe(Set.of())).isTrue();
        assertThat(answer.column("host"))
                .isEqualTo(words(recorded, "hosts").stream()
                        .map(run -> run.split("x", 2))
                        .flatMap(run -> Collections.nCopies(Integer.parseInt(run[1]), run[0]).stream())
                        .toList());
        for (String field : List.of("cpus", "A")) {
            if (recorded.has(field)) {
                assertThat(answer.column(field)).as(field).isEqualTo(words(recorded, field));
            }
        }
        assertThat(Files.exists(folder.resolve("agent.ran"))).isEqualTo(json.contains("AGENT"));
    }

    private static List<String> words(JsonObject recorded, String field) {
        return List.of(recorded.get(field).getAsString().split(" ", -1));
    }

    private static Line line(JsonObject recorded, Path agent) {
        Line line = new Line();
        recorded.getAsJsonObject("files")
                .asMap()
                .forEach((name, text) -> line.files.put(name, text.getAsString().replace("PROG", Line.PROGRAM)));
        recorded.getAsJsonObject("env").asMap().forEach((name, element) -> {
            String value = element.getAsString();
            line.variables.put(name, value.equals(".") || line.files.containsKey(value) ? "$PWD/" + value : value);
        });
        recorded.getAsJsonArray("args")
                .forEach(word -> line.add(
                        word.getAsString().replace("PROG", Line.PROGRAM).replace("AGENT", agent.toString())));
        return line;
    }

    /** The first lines of itests/compare. */
    @ParameterizedTest
    @EnumSource
    void drawnLinesHaveTheRealLaunchersResult(Peer peer) {
        Needs.peer(peer.program);
        LineRunner runner = runner();
        List<Verdict> verdicts = IntStream.rangeClosed(1, 3)
                .parallel()
                .mapToObj(number -> runner.compare(peer, peer.draw(1, number)))
                .toList();
        assertThat(verdicts).noneMatch(Verdict::disagreed).anyMatch(Verdict::agreed);
    }
}
