package dev.muster.runtime.pmisocket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.PmiSession;
import dev.muster.testkit.TestConduit;
import dev.muster.testkit.VirtualLoop;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankSocketsTest {
    private static final String INIT = "cmd=init pmi_version=1 pmi_subversion=1";

    private final VirtualLoop loop = new VirtualLoop();
    private final TestConduit rank = new TestConduit(loop);
    private final List<String> heard = new ArrayList<>();
    private final RankSockets sockets =
            new RankSockets(loop, 2, 4, List.of(new Version1()), line -> heard.add("not understood: " + line));

    private final class Version1 implements PmiSession {
        @Override
        public void prepare(int rank, Environment environment) {}

        @Override
        public boolean adopt(int rank, String greeting, Conduit socket) {
            if (!MpiConventions.asksForVersion(greeting, 1)) {
                return false;
            }
            heard.add("adopted");
            socket.onReadable(() -> {
                String line = String.valueOf(socket.read()).strip();
                heard.add(line);
                if (line.equals("bye")) {
                    sockets.conversationEnded();
                }
            });
            return true;
        }
    }

    private String say(String... writes) {
        sockets.attach(rank);
        for (String write : writes) {
            rank.feed(Bytes.latin1(write));
            loop.settle();
        }
        return rank.takeWritten().toLatin1();
    }

    @Test
    void whatIsSentAheadReachesTheSessionAndThenTheNextProgram() {
        say("cmd=in", "it pmi_version=1\none\nbye\n" + INIT + "\ntwo\n");
        assertThat(heard).containsExactly("adopted", "one", "bye", "adopted", "two");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3", "10"})
    void aNewerClientIsOfferedTheVersionThatIsServed(String version) {
        say("pmi_subversion=0\tpmi_version=" + version + "  cmd=init\n");
        assertThat(heard).containsExactly("adopted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cmd=init pmi_version=0 pmi_subversion=9", "cmd=init pmi_version=x", "cmd=init"})
    void aVersionThatCannotBeServedIsAnError(String greeting) {
        assertThat(say(greeting + "\n")).startsWith("cmd=response_to_init ").endsWith(" rc=-1\n");
        assertThat(heard).containsExactly("not understood: " + greeting);
    }

    @Test
    void aClientOfThePortLearnsWhoItIsBeforeItGreets() {
        assertThat(say("cmd=initack pmiid=2\n" + INIT + "\n"))
                .isEqualTo("cmd=initack\ncmd=set size=4\ncmd=set rank=2\ncmd=set debug=0\n");
        assertThat(heard).containsExactly("adopted");
    }

    @Test
    void anEndlessGreetingIsCutShort() {
        say("x".repeat(150), "x".repeat(150), "x".repeat(300));
        assertThat(heard).containsExactly("not understood: " + "x".repeat(200));
    }

    @Test
    void aComplaintAboutTheDescriptorIsNoticedOnceAcrossReadsAndPassedOn() {
        Conduit watched = new ClosedDescriptorWatch(rank, heard::add);
        String complaint = "[cli_0]: write_line error; fd=41 buf=:" + INIT + "\n";
        for (String piece : List.of(complaint.substring(0, 42), complaint.substring(42), complaint)) {
            rank.feed(Bytes.latin1(piece));
            assertThat(watched.read()).isEqualTo(Bytes.latin1(piece));
            assertThat(heard).hasSize(piece.endsWith("\n") ? 1 : 0);
        }
        assertThat(heard.getFirst()).contains("--pmi-port");
    }
}
