package dev.muster.pmi.pmi1;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.pmi.KeyValueSpace;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.PmiConnection;
import dev.muster.pmi.PmiHost;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers one rank's requests, each of which is a line, but for spawn. */
final class Pmi1Client implements PmiConnection.Handler {
    // Subversion 2 would promise barriers over groups of ranks.
    private static final String GREETING = "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0\n";
    /** MPICH 5 asks for this in MPI_Init, and then waits for its node's ranks in shared memory, with no fence. */
    private static final String ASKED_IN_MPI_INIT = "PMI_mpi_memory_alloc_kinds";

    private static final String SERVICE = " service=";
    private static final String PORT = " port=";
    private static final int MAX_NAME_BYTES = 256;
    private static final int MAX_REASON_BYTES = 400;

    private final PmiHost host;
    private final KeyValueSpace space;
    private final int rank;
    private final PmiConnection connection;
    private final Map<String, String> preputs;
    private final TopologyFile topology;
    private @Nullable SpawnRequest spawn;
    private int nameRequests;

    Pmi1Client(
            PmiHost host,
            KeyValueSpace space,
            Map<String, String> preputs,
            TopologyFile topology,
            int rank,
            Conduit socket) {
        this.host = host;
        this.space = space;
        this.rank = rank;
        connection = new PmiConnection("PMI-1", host, rank, socket);
        this.preputs = preputs;
        this.topology = topology;
    }

    void greet() {
        host.initialized(rank);
        send(GREETING);
        connection.start(this);
    }

    @Override
    public int requestLength(Bytes input) {
        int newline = input.indexOf('\n', 0);
        return newline < 0 ? -1 : newline + 1;
    }

    @Override
    public void serve(Bytes bytes) {
        String request = bytes.toLatin1();
        String line = request.substring(0, request.length() - 1);
        if (spawn != null || line.startsWith("mcmd=spawn")) {
            readSpawn(line);
            return;
        }
        Map<String, String> fields = Line.fields(line);
        Namespace job = host.namespace();
        switch (required(fields, "cmd", line)) {
            case "init" -> send(GREETING);
            case "get_maxes" ->
                send("cmd=maxes rc=0 kvsname_max=" + MAX_NAME_BYTES + " keylen_max=" + MpiConventions.MAX_KEY_BYTES
                        + " vallen_max=" + MpiConventions.MAX_VALUE_BYTES + "\n");
            case "get_appnum" -> send("cmd=appnum rc=0 appnum=" + job.programOf(rank) + "\n");
            case "get_universe_size" -> send("cmd=universe_size rc=0 size=" + job.universeSize() + "\n");
            case "get_my_kvsname" -> send("cmd=my_kvsname rc=0 kvsname=" + spaceName() + "\n");
            case "put" -> {
                put(required(fields, "key", line), required(fields, "value", line));
                send("cmd=put_result rc=0\n");
            }
            case "get" -> {
                String key = required(fields, "key", line);
                if (key.equals(ASKED_IN_MPI_INIT)) {
                    host.arrived(rank);
                }
                String value = space.get(key).orElse(preputs.get(key));
                if (value == null && key.equals(TopologyFile.KEY)) {
                    topology.find(
                            rank,
                            file -> sendValue(file.isPresent() ? file.get().toString() : null));
                } else {
                    sendValue(value);
                }
            }
            case "barrier_in" ->
                space.fence(
                        rank,
                        () -> send("cmd=barrier_out rc=0\n"),
                        // MPICH 4 reads no rc in a barrier_out, and would go on as if all had come.
                        lost -> send("cmd=barrier_failed rc=1 msg=" + lost.replace(' ', '_') + "\n"));
            case "finalize" -> {
                connection.finish();
                send("cmd=finalize_ack rc=0\n");
            }
            case "abort" ->
                abort(
                        number(fields.getOrDefault("exitcode", "1"), line),
                        // MPICH 5 always sends this word, which says nothing.
                        "abort".equals(fields.get("message"))
                                ? ""
                                : fields.getOrDefault("message", "").replace("\\ ", " "));
            case "publish_name" -> {
                int port = line.lastIndexOf(PORT);
                if (port < 0) {
                    throw malformed("without port=", line);
                }
                host.others()
                        .publish(
                                serviceKey(line.substring(0, port)),
                                Bytes.latin1(line.substring(port + PORT.length())),
                                false,
                                accepted -> send("cmd=publish_result "
                                        + (accepted ? "rc=0" : "rc=1 msg=name_not_accepted") + "\n"));
            }
            case "unpublish_name" ->
                host.others()
                        .unpublish(
                                serviceKey(line),
                                removed -> send("cmd=unpublish_result "
                                        + (removed ? "rc=0" : "rc=1 msg=service_not_found") + "\n"));
            case "lookup_name" ->
                host.others()
                        .lookup(
                                serviceKey(line),
                                Duration.ZERO,
                                port -> send("cmd=lookup_result "
                                        + port.map(found -> "rc=0 port=" + escaped(found.toLatin1()))
                                                .orElse("rc=1 msg=service_not_found")
                                        + "\n"));
            default -> throw malformed("with an unknown command", line);
        }
    }

    private void sendValue(@Nullable String value) {
        send("cmd=get_result " + (value == null ? "rc=1 msg=not_found" : "rc=0 value=" + value) + "\n");
    }

    /** MPICH sends the spaces in a name as they are. */
    private String serviceKey(String line) {
        int start = line.indexOf(SERVICE);
        if (start < 0) {
            throw malformed("without service=", line);
        }
        return MpiConventions.serviceKey(line.substring(start + SERVICE.length()));
    }

    private static String escaped(String value) {
        return value.replace("\\", "\\\\").replace(" ", "\\ ").replace('\n', '?');
    }

    private void readSpawn(String line) {
        SpawnRequest request = spawn == null ? new SpawnRequest(fault -> malformed(fault, line)) : spawn;
        spawn = request;
        if (request.add(line)) {
            spawn = null;
            host.others().spawn(rank, request.programs(), request.note(), _ -> send("cmd=spawn_result rc=0\n"), why -> {
                String word = why.lines().findFirst().orElse("failed").replaceAll("[^!-~]", "_");
                send("cmd=spawn_result rc=1 msg=" + word.substring(0, Math.min(word.length(), MAX_REASON_BYTES))
                        + "\n");
            });
        }
    }

    private void send(String reply) {
        connection.send(Bytes.latin1(reply));
    }

    private void put(String key, String value) {
        MpiConventions.checkLengths(key, value);
        space.put(key, value);
    }

    private String spaceName() {
        MpiConventions.removeSharedMemoryAtEnd(space, ++nameRequests);
        return space.name();
    }

    private void abort(int status, String message) {
        connection.abort(status, Bytes.latin1(message).toString());
    }

    private String required(Map<String, String> fields, String name, String request) {
        String value = fields.get(name);
        if (value == null) {
            throw malformed("without " + name + "=", request);
        }
        return value;
    }

    private int number(String text, String request) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw malformed("with no number where one belongs", request);
        }
    }

    private Refusal malformed(String fault, String request) {
        return connection.malformed(fault, Bytes.latin1(request));
    }
}
