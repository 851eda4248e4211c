package dev.muster.ess.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.ess.Ess;
import dev.muster.ess.JavaRankProtocol;
import dev.muster.ess.Membership;
import dev.muster.testkit.EssContract;
import dev.muster.testkit.TestPmiHost;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a daemon that serves a job of one rank. The real one is met in the end-to-end tests. */
class DaemonEssTest extends EssContract {
    @TempDir
    Path folder;

    private final CompletableFuture<SocketChannel> accepted = new CompletableFuture<>();

    @Override
    protected Ess component() {
        return new DaemonEss();
    }

    @Override
    protected List<Node> ranks() {
        Path path = folder.resolve("java");
        try {
            ServerSocketChannel door =
                    ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(path));
            Thread.ofPlatform().daemon().start(() -> serve(door));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.of(nodeWith("MUSTER_RANK=0 MUSTER_JAVA_SOCKET=" + path));
    }

    private void serve(ServerSocketChannel door) {
        try (door;
                SocketChannel socket = door.accept()) {
            accepted.complete(socket);
            DataInputStream in = new DataInputStream(Channels.newInputStream(socket));
            while (true) {
                WireReader request = new WireReader(Bytes.wrap(in.readNBytes(in.readInt())));
                int kind = request.integer();
                WireWriter answer = JavaRankProtocol.message(kind);
                if (kind == JavaRankProtocol.HELLO) {
                    TestPmiHost.job(0).write(answer);
                    answer.text("0123456789abcdef").number(0);
                } else if (kind == JavaRankProtocol.CONTACT) {
                    answer.number(0).bytes(request.bytes());
                }
                socket.write(JavaRankProtocol.frame(answer).asBuffer());
            }
        } catch (IOException e) {
            accepted.completeExceptionally(e);
        }
    }

    @Test
    void theEndOfTheSocketIsALostDaemon() throws IOException {
        Membership member = component().open(ranks().getFirst());
        accepted.join().close();
        CompletableFuture<String> heard = new CompletableFuture<>();
        member.watch(new Membership.Listener() {
            @Override
            public void daemonLost(String reason) {
                heard.complete(reason);
            }

            @Override
            public void ranksLost(Ranges ranks, String reason) {
                heard.complete("ranks");
            }
        });
        assertThat(heard.join()).isEqualTo("lost the daemon on head");
        assertThat(member.abort(1, "")).isFalse();
        member.close();
    }

    @ParameterizedTest
    @CsvSource({"'', --mca pmi", "full, TMPDIR", "/dev/null/java, MUSTER_JAVA_SOCKET"})
    void aRankWithoutASocketDoesNotRunAlone(String socket, String remedy) {
        assertThatThrownBy(() -> component().open(nodeWith("MUSTER_RANK=0 MUSTER_JAVA_SOCKET=" + socket)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(remedy);
    }

    @Test
    void passesOnTheDaemonsWordOfLostRanks() throws IOException {
        Membership member = component().open(ranks().getFirst());
        WireWriter news = JavaRankProtocol.message(JavaRankProtocol.LOST);
        Ranges.of(2, 3).write(news);
        accepted.join()
                .write(JavaRankProtocol.frame(news.text("their host crashed")).asBuffer());
        CompletableFuture<String> heard = new CompletableFuture<>();
        member.watch(new Membership.Listener() {
            @Override
            public void daemonLost(String reason) {
                heard.complete(reason);
            }

            @Override
            public void ranksLost(Ranges ranks, String reason) {
                heard.complete(ranks + ": " + reason);
            }
        });
        assertThat(heard.join()).isEqualTo("2-3: their host crashed");
        member.close();
    }
}
