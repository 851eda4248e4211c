package dev.muster.plm.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.plm.Plm;
import dev.muster.testkit.PlmContract;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.Transcript;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The agent is a script that does what sshd would, on this machine: it hands the command to a shell. */
class SshPlmTest extends PlmContract {
    private final TestNode node = machine().node();

    @BeforeEach
    void writeTheAgent() throws IOException {
        Files.writeString(file("agent"), "echo \"Welcome to $1\"; exec /bin/sh -c \"$2\"\n");
        node.withVariable("PATH", "/usr/bin:/bin").withParameter("plm_ssh_agent", "sh '" + file("agent") + "'");
    }

    @Override
    protected Plm component() {
        return new SshPlm();
    }

    @Test
    void theStreamCarriesWhatFollowsTheGreetingBothWays() throws IOException {
        start(1, "echo \"$GREETING\"; cat");
        runUntil(() -> greetings.containsKey(1));
        Transcript echo = new Transcript(greetings.get(1));
        greetings.get(1).write(Bytes.utf8("more"));
        runUntil(() -> echo.text().endsWith("more"));
        assertThat(echo.text()).isEqualTo(BRIEFING + "\nmore");
    }

    @Test
    void aLoginWaitsUntilAnEarlierOneHasGreeted() throws IOException {
        node.withParameter("plm_ssh_concurrency", "2");
        start(5, "echo up >up$1; until [ -e go ]; do sleep 0.05; done; echo \"$GREETING\"; cat >/dev/null");
        awaitFile("up1");
        awaitFile("up2");
        assertThat(attempts).containsOnlyKeys(1, 2);
        Files.createFile(file("go"));
        runUntil(() -> greetings.size() == 5);
    }

    @Test
    void aFailedLoginMakesRoomForTheNext() throws IOException {
        node.withParameter("plm_ssh_concurrency", "1");
        start(3, "echo denied >&2; exit 255");
        runUntil(() -> endings.size() == 3);
        assertThat(endings.values()).containsOnly("sh ended with status 255\n  denied");
    }

    /** As with {@code ssh "$@" 2> >(grep -v banner >&2)}. */
    @Test
    void whatAnAgentsFilterPassesOnAfterItsEndExplainsTheFailure() throws IOException {
        start(1, "(while kill -0 $$ 2>/dev/null; do sleep 0.01; done; sleep 0.05; echo denied >&2) & exit 255");
        runUntil(() -> endings.size() == 1);
        assertThat(endings.get(1)).isEqualTo("sh ended with status 255\n  denied");
    }

    @Test
    void aProcessThatKeepsAFailedAgentsErrorStreamDoesNotHideTheFailure() throws IOException {
        start(1, "until [ -e go ] || [ ! -e agent ]; do sleep 0.05; done & echo denied >&2; exit 255");
        runUntil(() -> endings.size() == 1);
        Files.createFile(file("go"));
        assertThat(endings.get(1)).isEqualTo("sh ended with status 255\n  denied");
    }

    @Test
    void aNameThatDoesNotResolveIsTriedAsOftenAsSshWouldConnect() throws IOException {
        Files.writeString(file("agent"), "exec /bin/sh -c \"$3\"\n");
        node.withParameter("plm_ssh_args", "-oConnectionAttempts=2");
        start(3, """
        echo try >>tries$1
        [ $1 = 3 ] && { echo denied >&2; exit 255; }
        [ $1 = 1 ] && [ $(wc -l <tries1) = 2 ] && { echo "$GREETING"; exec cat >/dev/null; }
        echo Could not resolve hostname >&2; exit 255""");
        runUntil(() -> greetings.containsKey(1) && endings.size() == 2);
        assertThat(endings.get(2)).contains("resolve hostname");
        assertThat(Files.readAllLines(file("tries2"))).hasSize(2);
        assertThat(Files.readAllLines(file("tries3"))).hasSize(1);
    }

    @Test
    void aDroppedLoginIsRepeatedAndItsWordsExplainAMissedDeadline() throws IOException {
        var opened = start(2, """
        echo try >>tries$1
        [ $(wc -l <tries$1) -lt 3 ] && { echo Connection closed by 192.0.2.1 port 22 >&2; exit 255; }
        [ $1 = 1 ] && echo "$GREETING"
        echo third >third$1; cat >/dev/null""");
        runUntil(() -> greetings.containsKey(1));
        awaitFile("third2");
        assertThat(opened.abandon(2)).contains("Attempt 2", "Connection closed by");
        assertThat(endings).isEmpty();
    }

    @Test
    void declinesWithoutItsAgent() {
        assertThat(component().declines(node)).isEmpty();
        node.withParameter("plm_ssh_agent", "no-such-shell -v");
        assertThat(component().declines(node).orElseThrow()).contains("no-such-shell", "plm_ssh_agent");
    }
}
