package dev.muster.server.preload;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.plm.Target;
import dev.muster.runtime.Installation;
import dev.muster.testkit.TestConduit;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreloadStarterTest {
    private static final Installation HEADS =
            new Installation("0.1.0", "/head", List.of("/head/bin/muster", "daemon", "/jdk"), List.of());

    private final VirtualLoop loop = new VirtualLoop();
    private final FakePlm plm = new FakePlm();
    private final List<String> heard = new ArrayList<>();

    @TempDir
    Path home;

    @BeforeEach
    void install() throws IOException {
        Files.writeString(Files.createDirectory(home.resolve("lib")).resolve("classpath"), "0123abcd\n");
        Files.writeString(
                Files.createDirectory(home.resolve("libexec")).resolve("preload-login.sh"), "# why\n  what\n");
    }

    private Starter start() {
        Starter starter = LocalInstallation.at(home).open(plm, new TestNode(0, loop), HEADS, new Recorder());
        starter.start(List.of(new Target(3, "node3", null)), Bytes.utf8("the secret"));
        return starter;
    }

    private TestConduit logIn() {
        TestConduit shell = new TestConduit(loop);
        requireNonNull(plm.listener).attempting(3, "ssh node3");
        plm.listener.greeted(3, shell);
        return shell;
    }

    private void say(TestConduit shell, String text) {
        shell.feed(Bytes.utf8(text));
        loop.settle();
    }

    @Test
    void theShellGetsTheScriptAndOnlyTheDaemonGetsTheBriefing() {
        start();
        assertThat(plm.script)
                .startsWith("{ muster_index=3\n")
                .endsWith("\nwhat\n}\n")
                .doesNotContain("secret", "why");
        TestConduit shell = logIn();
        say(shell, Plm.GREETING.substring(0, 5));
        assertThat(shell.takeWritten().isEmpty()).isTrue();
        say(shell, Plm.GREETING.substring(5));
        assertThat(shell.takeWritten()).hasToString("the secret");
        assertThat(heard).containsExactly("attempting ssh node3", "greeted");
    }

    @Test
    void theDeadlineStartsAgainWhileACopyGetsOnAndAStallIsNamed() {
        Starter starter = start();
        TestConduit shell = logIn();
        say(shell, "busy\nnoise\nbusy\n");
        assertThat(starter.abandon(3)).contains("had stalled");
        say(shell, "busy\n" + Plm.GREETING);
        assertThat(heard).hasSize(3).containsOnly("attempting ssh node3");
    }

    @Test
    void aPlmWithoutStreamsIsRefused() {
        plm.streams = false;
        assertThatThrownBy(this::start).hasMessageContainingAll("--preload-muster needs a stream", "--prefix");
    }

    @Test
    void aCopysNameFollowsTheInstallationsFiles() throws IOException {
        LocalInstallation local = LocalInstallation.at(home);
        String name = local.copyName(HEADS, false);
        assertThat(name).startsWith("0.1.0-0123abcd-").isEqualTo(local.copyName(HEADS, false));
        Files.writeString(home.resolve("libexec/preload-login.sh"), "another script");
        assertThat(local.copyName(HEADS, false)).isNotEqualTo(name);
    }

    private static final class FakePlm implements Plm, Starter {
        boolean streams = true;
        String script = "";

        @Nullable
        Listener listener;

        @Override
        public Starter open(Node node, List<String> command, Listener events) {
            listener = events;
            return this;
        }

        @Override
        public boolean startsAlongTree() {
            return true;
        }

        @Override
        public boolean hasStreams() {
            return streams;
        }

        @Override
        public void start(List<Target> targets, Bytes briefing) {
            script = briefing.toString();
        }

        @Override
        public String abandon(int index) {
            return "";
        }

        @Override
        public void close(Runnable closed) {
            closed.run();
        }
    }

    private final class Recorder implements Starter.Listener {
        @Override
        public void attempting(int index, String command) {
            heard.add("attempting " + command);
        }

        @Override
        public void greeted(int index, Conduit stream) {
            heard.add("greeted");
        }

        @Override
        public void greetedWithoutStream(int index) {
            heard.add("greeted without a stream");
        }

        @Override
        public void logged(String line) {
            heard.add(line);
        }

        @Override
        public void ended(int index, String how) {
            heard.add(how);
        }
    }
}
