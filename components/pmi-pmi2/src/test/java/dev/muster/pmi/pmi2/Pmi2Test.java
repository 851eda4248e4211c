package dev.muster.pmi.pmi2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiSpawn;
import dev.muster.testkit.PmiSocketContract;
import dev.muster.testkit.TestOtherJobs;
import dev.muster.testkit.TestPmiHost;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Pmi2Test extends PmiSocketContract {
    private static String framed(String body) {
        return "%-6d%s".formatted(body.length(), body);
    }

    @Override
    protected Pmi component() {
        return new Pmi2();
    }

    @Override
    protected String greeting() {
        return "cmd=init pmi_version=2 pmi_subversion=0";
    }

    @Override
    protected String put(String key, String value) {
        return framed("cmd=kvs-put;key=" + key + ";value=" + value.replace(";", ";;") + ";");
    }

    @Override
    protected String get(String key) {
        return framed("cmd=kvs-get;jobid=;srcid=-1;key=" + key + ";");
    }

    @Override
    protected String fence() {
        return framed("cmd=kvs-fence;");
    }

    @Override
    protected String finish() {
        return framed("cmd=finalize;");
    }

    @Override
    protected Optional<String> valueIn(String reply) {
        Matcher found = Pattern.compile(";found=TRUE;value=(.*);rc=0;$").matcher(reply);
        return found.find() ? Optional.of(found.group(1).replace(";;", ";")) : Optional.empty();
    }

    @Test
    void tellsARankWhoItIs() {
        Namespace job = new Namespace("J", List.of("a", "b"), TaskMap.of(0, 1, 0), List.of(2, 1), 16);
        Rank rank = greetAll(open(job)).get(2);
        assertThat(rank.say(framed("cmd=fullinit;pmirank=2;threaded=FALSE;")))
                .isEqualTo(framed("cmd=fullinit-response;pmi-version=2;pmi-subversion=0;rank=2;size=3;appnum=1;"
                        + "debugged=FALSE;pmiverbose=FALSE;rc=0;"));
        assertThat(rank.say(framed("cmd=job-getid;thrid=0x1;")))
                .isEqualTo(framed("cmd=job-getid-response;thrid=0x1;jobid=J;rc=0;"));
        assertThat(valueIn(rank.say(framed("cmd=info-getjobattr;key=PMI_process_mapping;"))))
                .contains("(vector,(0,2,1),(0,1,1))");
        assertThat(valueIn(rank.say(framed("cmd=info-getjobattr;key=universeSize;"))))
                .contains("16");
        assertThat(rank.say(framed("cmd=info-getjobattr;key=other;"))).contains("found=FALSE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ";", ";;", ";a;", "a=b;c=d"})
    void semicolonsSurvive(String value) {
        Rank rank = greetAll(open(TestPmiHost.job(0))).getFirst();
        rank.say(put("key", value));
        assertThat(valueIn(rank.say(get("key")))).contains(value);
    }

    @Test
    void aNodeAttributeWakesThoseWhoWaitOnItsNodeAlone() {
        List<Rank> ranks = greetAll(open(TestPmiHost.job(0, 0, 1)));
        String await = framed("cmd=info-getnodeattr;key=k;wait=TRUE;");
        assertThat(ranks.get(1).say(await)).isEmpty();
        ranks.get(0).say(framed("cmd=info-putnodeattr;key=k;value=v;"));
        assertThat(valueIn(ranks.get(1).heard())).contains("v");
        assertThat(valueIn(ranks.get(0).say(await))).contains("v");
        assertThat(ranks.get(2).say(framed("cmd=info-getnodeattr;key=k;wait=FALSE;")))
                .contains("found=FALSE");
    }

    @Test
    void waitsForNodeAttributesAreBounded() {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0));
        greetAll(hosts)
                .getFirst()
                .say(framed("cmd=info-getnodeattr;key=k;wait=TRUE;").repeat(NodeAttributes.MAX_WAITS + 1));
        assertThat(hosts.getFirst().events().getLast()).startsWith("fail more than 65536 requests wait");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "01", "0011", "01201", "00102"})
    void theRingGivesEachRankItsNeighbours(String layout) {
        List<Rank> ranks = greetAll(
                open(TestPmiHost.job(layout.chars().map(node -> node - '0').toArray())));
        int size = ranks.size();
        for (String round : List.of("a", "b")) {
            List<String> early = new ArrayList<>();
            for (int rank = 0; rank < size; rank++) {
                early.add(ranks.get(rank)
                        .say(framed("cmd=ring;ring-count=1;ring-left=L" + round + rank + ";ring-right=R" + round + rank
                                + ";")));
            }
            for (int rank = 0; rank < size; rank++) {
                assertThat(early.get(rank) + ranks.get(rank).heard())
                        .isEqualTo(framed("cmd=ring-response;ring-count=%d;ring-left=R%s%d;ring-right=L%s%d;rc=0;"
                                .formatted(rank, round, (rank + size - 1) % size, round, (rank + 1) % size)));
            }
        }
    }

    @Test
    void aNameIsFoundOnAnotherNodeUntilItIsUnpublished() {
        List<Rank> ranks = greetAll(open(TestPmiHost.job(0, 1)));
        String lookup = framed("cmd=name-lookup;name=sea;infokeycount=0;");
        assertThat(ranks.get(0).say(framed("cmd=name-publish;name=sea;port=a;;b;infokeycount=0;")))
                .endsWith("cmd=name-publish-response;rc=0;");
        assertThat(ranks.get(1).say(lookup)).endsWith("found=TRUE;value=a;;b;port=a;;b;rc=0;");
        assertThat(ranks.get(0).say(framed("cmd=name-unpublish;name=sea;"))).endsWith("rc=0;");
        assertThat(ranks.get(1).say(lookup)).contains("found=FALSE;rc=1;");
    }

    @ParameterizedTest
    @ValueSource(strings = {"job-connect", "job-disconnect"})
    void anUnknownJobIsAnErrorThatTheRankCanHandle(String command) {
        assertThat(greetAll(open(TestPmiHost.job(0))).getFirst().say(framed("cmd=" + command + ";jobid=x;")))
                .contains("cmd=" + command + "-response;rc=1;errmsg=");
    }

    @Test
    void eachProgramOfASpawnHasItsOwnFieldsAndOnlyHydrasKeys() {
        TestPmiHost host = open(TestPmiHost.job(0)).getFirst();
        Rank rank = greetAll(List.of(host)).getFirst();
        rank.say(framed("cmd=spawn;thrid=7;ncmds=2;preputcount=1;ppkey0=k;ppval0=v;"
                + "subcmd=a;maxprocs=1;argc=2;argv0=x;;y;argv1=;"
                + "subcmd=b;maxprocs=3;argc=0;infokeycount=2;infokey0=soft;infoval0=1:3;infokey1=map_by;infoval1=x;"));
        TestOtherJobs.Spawn spawn = host.others().spawns().getFirst();
        assertThat(spawn.programs())
                .map(it -> it.ranks() + " " + it.command())
                .containsExactly("1 [a, x;y, ]", "3 [b]");
        assertThat(host.others().keysOf(spawn)).hasToString("[{}, {soft=[1:3]}]");
        assertThat(PmiSpawn.preputsIn(spawn.note())).containsExactly(Map.entry("k", "v"));
        spawn.failed().accept("no slots");
        assertThat(rank.say(fence())).contains("cmd=spawn-response;thrid=7;rc=1;");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cmd=abort;isworld=TRUE;msg=no;; really; | abort 0 1 no; really
            cmd=kvs-put;key=k;                      | fail rank 0 sent a PMI-2 request without value=
            cmd=kvs-put;key=k;;                     | fail rank 0 sent a PMI-2 request that is not a list
            cmd=kvs-fence                           | fail rank 0 sent a PMI-2 request that is not a list
            cmd=spawn;ncmds=2;subcmd=a;maxprocs=1;  | fail rank 0 sent a PMI-2 request whose ncmds=
            cmd=spawn;ncmds=1;subcmd=a;argc=9;      | fail rank 0 sent a PMI-2 request without argv0=
            cmd=dance;                              | fail rank 0 sent a PMI-2 request with an unknown command
            """)
    void endsTheJob(String request, String event) {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0));
        greetAll(hosts).getFirst().say(framed(request));
        assertThat(hosts.getFirst().events().getLast()).startsWith(event);
    }

    @Test
    void lostRanksAreListedInOrderAndASignalFollowsOnlyIfWanted() {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0, 0, 1, 1, 2));
        Rank survivor = greetAll(hosts).getFirst();
        TestPmiHost host = hosts.getFirst();
        assertThat(valueIn(survivor.say(get("PMI_dead_processes")))).contains("");
        host.session().lost(Ranges.of(4), "killed by the test");
        host.session().lost(Ranges.of(2, 3, 4), "killed by the test");
        assertThat(valueIn(survivor.say(get("PMI_dead_processes")))).contains("4,2-3");
        assertThat(host.events()).noneMatch(event -> event.startsWith("signal"));
        host.session().notifyLoss(host.namespace().name(), Ranges.of(4), 137, Optional.empty());
        assertThat(host.events()).endsWith("signal 0-1 USR1");
    }
}
