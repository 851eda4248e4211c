package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.services.LocalSockets;
import dev.muster.services.Services;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocalSocketsTest extends EdgeContract {
    @Test
    void aConnectionComesThroughAPrivateFolderAndOutlivesTheSocket() throws IOException {
        List<Conduit> connections = new ArrayList<>();
        Services services = Services.of(node());
        LocalSockets.ListeningSocket socket = services.localSockets()
                .listen(services.scratch(), new LocalSockets.Listener() {
                    @Override
                    public void accepted(Conduit connection) {
                        connections.add(connection);
                    }

                    @Override
                    public void failed(Refusal reason) {
                        throw reason;
                    }
                });
        Path folder = Path.of(socket.path()).resolveSibling("");
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        try (SocketChannel client = SocketChannel.open(UnixDomainSocketAddress.of(socket.path()))) {
            runUntil(() -> !connections.isEmpty());
            socket.close();
            socket.close();
            assertThat(folder).doesNotExist();

            Conduit connection = connections.getFirst();
            Transcript heard = new Transcript(connection);
            client.write(Bytes.utf8("question").asBuffer());
            runUntil(() -> heard.text().equals("question"));
            connection.write(Bytes.utf8("answer"));
            complete(connection::whenWritten);
            connection.close();
            assertThat(Channels.newInputStream(client)).hasContent("answer");
        }
    }
}
