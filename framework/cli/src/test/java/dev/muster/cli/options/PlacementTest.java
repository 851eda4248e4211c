package dev.muster.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.core.Refusal;
import dev.muster.ras.hosts.HostsRas;
import dev.muster.rmaps.Rmaps;
import dev.muster.rmaps.Topology;
import dev.muster.rmaps.ppr.PprRmaps;
import dev.muster.rmaps.rankfile.RankfileRmaps;
import dev.muster.rmaps.roundrobin.RoundRobinRmaps;
import dev.muster.rmaps.seq.SeqRmaps;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From options to hosts, through the real components. Typed on "head"; every host has two cores. */
class PlacementTest {
    static final List<Rmaps> MAPPERS =
            List.of(new RoundRobinRmaps(), new PprRmaps(), new SeqRmaps(), new RankfileRmaps());

    private final TestNode node = new TestNode(0, new VirtualLoop());
    private Iterable<Rmaps> mappers = MAPPERS;

    @TempDir
    Path folder;

    private Planner planner(String arguments, String hostfile) throws IOException {
        String file = Files.writeString(folder.resolve("hosts"), hostfile.replace(';', '\n'))
                .toString();
        return planner(node, mappers, arguments.replaceAll("(?<=[ =])hosts\\b", file));
    }

    static Planner planner(TestNode node, Iterable<Rmaps> mappers, String arguments) {
        return new Planner(
                node, List.of(new HostsRas()), mappers, PlacementOptionsTest.request(arguments), "localhost"::equals);
    }

    /** Answers for the hosts that the planner said it would ask, and no others. */
    private Plan plan(String arguments, String hostfile) throws IOException {
        Planner planner = planner(arguments, hostfile);
        Set<String> known = new HashSet<>(Set.of("head", "localhost"));
        planner.hostsToAsk().forEach(host -> known.add(host.name()));
        return planner.plan(name -> {
            assertThat(known).contains(name);
            return Topology.uniform(1, 2, 1);
        });
    }

    private static List<String> hostOfRank(Plan plan) {
        return IntStream.range(0, plan.map().size())
                .mapToObj(rank -> plan.hosts().get(plan.map().nodeOf(rank)).name())
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H a,b,c --nnodes 2 --ppn 2      | ''  | a a b b
            -H a,b,c --nnodes 2 --ppn 2      | a   | b b c c
            -H a:1,b:2,c:1 --nnodes 1:5      | ''  | a b b c
            -H a,b,c --nnodes 2:3 --ppn 2    | b   | a a c c
            -H a,b,c --nnodes 2 --map-by cycle=hwthread | '' | a a b b
            -H a,b,c --nnodes 2 -n 3 --ppn 1 | ''  | a b a
            """)
    void nnodesTakesTheFirstHostsThatAreUp(String arguments, String down, String hosts) throws IOException {
        Plan plan = planner(arguments, "").around(Set.of(down), List.of()).plan(_ -> Topology.uniform(1, 2, 1));
        assertThat(String.join(" ", hostOfRank(plan))).isEqualTo(hosts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H a,b --nnodes 3:4               | needs 3 hosts, and the job has 2
            -H a:2,b:2 --nnodes 2 -n 2        | the ranks are placed on 1
            --nnodes 2:1                      | cannot be '2:1'
            --nnodes 0                        | cannot be '0'
            --nnodes 1:2 --min-ranks 1        | contradicts --min-ranks
            --nnodes 2 -n 1 : -n 1            | several programs
            """)
    void nnodesIsRefused(String arguments, String words) {
        assertThatThrownBy(() -> plan(arguments, ""))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(words);
    }

    static List<String> recorded() throws IOException {
        try (InputStream in = PlacementTest.class.getResourceAsStream("/placements.jsonl")) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("recorded")
    void answersAsOpenMpiDoes(String line) throws Exception {
        JsonObject recorded = JsonParser.parseString(line).getAsJsonObject();
        String arguments = recorded.get("args").getAsString();
        JsonElement file = recorded.getAsJsonObject("files").get("hosts");
        String hostfile = file == null ? "" : file.getAsString();
        if (recorded.get("hosts").isJsonArray()) {
            assertThat(hostOfRank(plan(arguments, hostfile)))
                    .isEqualTo(recorded.getAsJsonArray("hosts").asList().stream()
                            .map(JsonElement::getAsString)
                            .toList());
        } else {
            assertThatThrownBy(() -> plan(arguments, hostfile))
                    .isInstanceOf(Refusal.class)
                    .hasMessageMatching("(?s)too few slots.*|--host names node9, outside.*");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PROG                                         | ''                  | head head           | ''
            -np 3                                        | ''                  | head head head      | ''
            -H a,b -n 2                                  | ''                  | a b                 | ''
            -H a,b,c -n 5                                | ''                  | a a b b c           | a b c
            -H a,a,b -n 4                                | ''                  | a a b b             | a b
            -H a:3 -hosts b -n 5                         | ''                  | a a a b b           | b
            -H a,b -n 4 --map-by node                    | ''                  | a b a b             | a b
            -H a,b -n 6 --oversubscribe                  | ''                  | a a a b b b         | a b
            -H a,localhost,head                          | ''                  | a localhost localhost | ''
            -H head:2,a:2 --nolocal                      | ''                  | a a                 | ''
            -H head,a:1 -n 2 --map-by :NoLocal,Oversubscribe | ''              | a a                 | ''
            -H a -n 1 : -H b,c -n 2                      | ''                  | a b c               | ''
            -H a:1,b:1 : -H a:3                          | ''                  | a b a a a           | ''
            -H a,b -n 1 : -n 1                           | ''                  | a b                 | ''
            -H a,b -n 2 : -n 2                           | ''                  | a b a b             | a b
            -n 1 : -H a -n 1                             | ''                  | a a                 | a
            -f hosts                                     | a;head;b:1          | a a head head b     | a
            -f hosts -H c,a                              | a:2;b;c:1           | c a a               | ''
            -f hosts -H a:1,b:3                          | a:2;b               | a b b b             | ''
            -f hosts -n 3 : -machinefile hosts -n 1      | a:2;b:2             | a a b b             | ''
            -f hosts -H b -n 1 : -n 3                    | a:2;b:2             | b a a b             | ''
            -f hosts -n 5 --map-by slot:OVERSUBSCRIBE    | a max_slots=1;b:1   | a b b b b           | ''
            -H a,b -N 3                                  | ''                  | a a a b b b         | ''
            -f hosts -N 1                                | a;b:2               | a b                 | a
            -H a:2,b:2 -N 2 -n 2 : -n 1                  | ''                  | a a b               | ''
            -H a:4,b --map-by ppr:1:core                 | ''                  | a a b b             | a b
            -f hosts -ppn 2 -n 7                         | a:1;c:0;b           | a a b b a a b       | ''
            -H a,b -ppn 2 -n 3 : -n 3                    | ''                  | a a b b a a         | ''
            -f hosts --map-by core:PE=2                  | a;b:2               | a b b               | a
            -H a:2,b:2 --map-by node -n 3                | ''                  | a b a               | ''
            -H a:2,b:2 --map-by node --rank-by core      | ''                  | a a b b             | ''
            -H a:3,b:3 --rank-by node -n 4 : -n 2        | ''                  | a b a a b b         | ''
            -f hosts --map-by seq                        | b:4;a;head;b;localhost | b a head b head  | ''
            -f hosts --map-by seq -n 2 : -n 1 : PROG     | b;a;b;c;a           | b a b c a           | ''
            -f hosts -H a,b --map-by seq                 | b;c;a;b             | b a b               | ''
            -rf hosts                                    | rank 1=a;rank 0=b;rank 2=a | b a a        | ''
            -H a,b,head --map-by rankfile:file=hosts -n 1 : PROG | rank 0=+n1;rank 1=localhost;rank 2=b | b head b | ''
            """)
    void places(String arguments, String hostfile, String hosts, String asked) throws Exception {
        assertThat(String.join(" ", hostOfRank(plan(arguments, hostfile)))).isEqualTo(hosts);
        assertThat(planner(arguments, hostfile).hostsToAsk().stream()
                        .map(Destination::name)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(asked);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -H n[1-9]:2 -n 19                  | ''            | n[1-9]: each 2 slots from --host (change with --host NAME:N)
            -H a -n 3                          | ''            | a: 2 slots, one per core, as --host gives no count
            -f hosts -n 3                      | a             | gives no count (change with slots=N in that file)
            -f hosts -H a:1 -n 2               | a:4           | a: 1 slot from --host
            -f hosts -n 3 --oversubscribe      | a max_slots=2 | raise max_slots
            -H a:2 -n 1 : -n 2                 | ''            | 1 taken by earlier programs
            PROG : PROG                        | ''            | Give each program its -n
            --nolocal                          | ''            | --nolocal leaves no host
            -f hosts -H n[1-4]                 | n1            | --host names n[2-4], outside the hostfile
            -H me@a,you@a                      | ''            | two users, me and you
            -f hosts -H you@a                  | me@a          | two users, me and you
            --host=-oProxyCommand=x            | ''            | not a host name
            --map-by rack                      | ''            | one of slot, node
            --map-by seq:SPAN                  | ''            | accepts --map-by seq:span
            --map-by node : --map-by slot      | ''            | both 'node' and 'slot'
            -n 0                               | ''            | from 1 to 10000000
            -n 9999999 : -n 2                  | ''            | limit of 10000000 ranks
            -n 3 --nooversubscribe             | ''            | too few slots
            -f hosts -N 3                      | a             | Put fewer ranks on that host
            -f hosts -n 2 --map-by :PE=2       | a             | 1 slot, one per 2 cores
            -H a,b -N 1 -n 3                   | ''            | 1 per node makes only 2
            -f hosts -ppn 2 -n 3               | a max_slots=2 | raise max_slots
            -f hosts --map-by seq -n 2         | a:2           | it needs 2, and has 1 left
            -H b -rf hosts                     | rank 0=a      | line 1: a is not among
            --map-by rankfile                  | ''            | names no file
            """)
    void refuses(String arguments, String hostfile, String reason) {
        assertThatThrownBy(() -> plan(arguments, hostfile))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(reason);
    }

    @Test
    void listsOnlyTheHostsThatRunRanks() throws Exception {
        Plan plan = plan("-f hosts -H localhost,b -n 3 : -H b -n 1", "a:4;me@b:2;head:2");
        assertThat(plan.hosts())
                .containsExactly(new Destination("b", "me", false, ""), new Destination("head", null, true, ""));
        assertThat(hostOfRank(plan)).containsExactly("head", "head", "b", "b");
        assertThat(plan.programSizes()).containsExactly(3, 1);
        assertThat(plan.universeSize()).isEqualTo(4);
    }

    @Test
    void aHostKeepsItsGroupThroughRepeatsAndNarrowing() throws Exception {
        Plan plan = plan("-f hosts -H a,b,c,localhost", "a:1;a:1 group=r1;b:1 Group = R1;c:1;head:1 group=r2");
        assertThat(plan.hosts()).extracting(Destination::rack).containsExactly("r1", "r1", "", "r2");
    }

    @Test
    void refusesAHostInTwoGroups() {
        assertThatThrownBy(() -> plan("-f hosts", "a:1 group=r1;a:1 group=r2"))
                .hasMessageContaining("two groups, r1 and r2");
    }

    @Test
    void takesUsersAndCoresFromARankfile() throws Exception {
        Plan plan = plan("-rf hosts -n 1 : -n 1", "rank 0=me@a;rank 1=a slot=0:1");
        assertThat(plan.hosts()).containsExactly(new Destination("a", "me", false, ""));
        assertThat(plan.pinned()).hasToString("{1=0:1}");
    }

    @Test
    void oversubscribesByParameter() throws Exception {
        node.withParameter("rmaps_base_oversubscribe", "1");
        assertThat(hostOfRank(plan("-H a:1 -n 2", ""))).containsExactly("a", "a");
    }

    @Test
    void loadsNoMapperAfterTheFirstThatAccepts() throws Exception {
        List<Rmaps> loaded = new ArrayList<>();
        mappers = () -> Stream.<Rmaps>generate(RoundRobinRmaps::new)
                .limit(3)
                .peek(loaded::add)
                .iterator();
        plan("-n 1", "");
        assertThat(loaded).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"slot", "node"})
    void packsAMillionRanksIntoOneBlock(String mapBy) throws Exception {
        Plan plan = plan("-H n[1-10000]:100 --map-by " + mapBy, "");
        assertThat(plan.map().size()).isEqualTo(1_000_000);
        assertThat(plan.map().blocks()).hasSize(1);
    }
}
