package dev.muster.itests.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What stands through the runs of a warm work, such as a DVM or an allocation. Its processes are no leftovers until then. */
final class Servers {
    private record Server(String start, String stop, Optional<String> client, List<ProcessHandle> processes) {}

    private final Leftovers leftovers;
    private final Consumer<String> complaints;
    private final List<Server> servers = new ArrayList<>();

    Servers(Leftovers leftovers, Consumer<String> complaints) {
        this.leftovers = leftovers;
        this.complaints = complaints;
    }

    /** Takes two scripts, of which the first returns when the server is ready. Returns the processes that it left. */
    List<ProcessHandle> start(String start, String stop) throws IOException, InterruptedException {
        return launch(start, stop, Optional.empty());
    }

    /** Starts a peer's server, which is ended by signals. If it does not start, its client's runs fail and the others go on. */
    void startForPeer(String start, String client) throws InterruptedException {
        try {
            launch(start, ":", Optional.of(client));
        } catch (IOException e) {
            complaints.accept(e.getMessage());
        }
    }

    /** A peer's server may be stuck with its client, and could then fail the next run or take the others' CPU time. */
    void renewAfterHang(Trial hung) throws InterruptedException {
        for (Server server : List.copyOf(servers)) {
            if (server.client.filter(hung.command()::startsWith).isPresent()) {
                stop(server);
                startForPeer(server.start, server.client.orElseThrow());
            }
        }
    }

    void stop() throws InterruptedException {
        while (!servers.isEmpty()) {
            stop(servers.getLast());
        }
    }

    private List<ProcessHandle> launch(String start, String stop, Optional<String> client)
            throws IOException, InterruptedException {
        try {
            Commands.output(start);
        } catch (IOException e) {
            leftovers.end(List.of());
            throw e;
        }
        servers.add(new Server(start, stop, client, leftovers.spareNew()));
        return servers.getLast().processes;
    }

    private void stop(Server server) throws InterruptedException {
        servers.remove(server);
        try {
            Commands.output(server.stop);
        } catch (IOException e) {
            complaints.accept(e.getMessage());
        }
        leftovers.end(server.processes);
    }
}
