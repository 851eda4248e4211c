package dev.muster.plm.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import dev.muster.plm.Target;
import dev.muster.testkit.LocalMachine;
import dev.muster.testkit.TestNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class SshCommandTest {
    private final TestNode node = new LocalMachine().node().withVariable("PATH", "/usr/bin:/bin");

    private List<String> command(String host, String user) {
        return new SshCommand(node)
                .command(new Target(7, host, user), List.of("/my muster/bin/muster", "daemon", "7"))
                .words();
    }

    @Test
    void sshGetsTheUsersArgumentsBeforeThoseThatKeepItFromPrompting() {
        node.withParameter("plm_ssh_args", "-p 2222 -o 'ProxyCommand=nc %h %p'");
        assertThat(command("node1", "ann"))
                .startsWith("ssh", "-p", "2222", "-o", "ProxyCommand=nc %h %p")
                .containsSequence("-x", "-T")
                .endsWith("-o", "BatchMode=yes", "ann@node1", "'/my muster/bin/muster' daemon 7");
    }

    @Test
    void optionsThatOldReleasesLackAreExcusedBeforeThemAndBeforeTheUsersOwnList() {
        assertThat(command("node1", null)).containsSubsequence("IgnoreUnknown=*", "SessionType=default");
        node.withParameter("plm_ssh_args", "-o IgnoreUnknown=UseKeychain");
        assertThat(command("node1", null)).containsSubsequence("IgnoreUnknown=*", "IgnoreUnknown=UseKeychain");
    }

    @Test
    void aMasterThatTheArgumentsAskForOutlivesTheRun() {
        assertThat(command("node1", null)).contains("ControlMaster=no").doesNotContain("ControlPersist=1");
        node.withParameter("plm_ssh_args", "-oControlMaster=auto");
        assertThat(command("node1", null)).contains("ControlPersist=1");
    }

    @Test
    void theFirstAgentThatExistsServesAndGetsNoOptionsOfSsh() {
        node.withParameter("plm_ssh_agent", "no-such-shell -a : sh -e : env");
        assertThat(command("node1", null)).containsExactly("sh", "-e", "node1", "'/my muster/bin/muster' daemon 7");
    }

    @Test
    void anAgentThatPlacesTheHostGetsTheWordsOneByOneAndNoUser() {
        node.withParameter("plm_ssh_agent", "env exec -i pod/{host} --");
        assertThat(command("a", null))
                .containsExactly("env", "exec", "-i", "pod/a", "--", "/my muster/bin/muster", "daemon", "7");
        assertThatThrownBy(() -> command("a", "ann")).isInstanceOf(Refusal.class);
    }

    @Test
    void theShellOfAPreloadIsOnePlainWord() {
        node.withParameter("plm_ssh_agent", "env exec -i");
        assertThat(new SshCommand(node)
                        .command(new Target(7, "a", null), List.of("/bin/sh", "-s", "7"))
                        .words())
                .containsExactly("env", "exec", "-i", "a", "/bin/sh");
    }

    @Test
    void aNameThatLooksLikeAnOptionIsRefused() {
        assertThatThrownBy(() -> command("-v", null)).isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> command("node1", "-v")).isInstanceOf(Refusal.class);
    }

    @Test
    void quotesKeepWordsTogether() {
        assertThat(SshCommand.words(" a\t b\"c d\"e '' \"it's\" ")).containsExactly("a", "bc de", "", "it's");
        assertThat(SshCommand.words("  ")).isEmpty();
    }
}
