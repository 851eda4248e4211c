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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers one rank's requests, each of which is a line, but for spawn. */
final class Pmi1Client implements PmiConnection.Handler {
    /** What MPICH and its descendants ask before anything else. */
    private static final List<String> OPENING_OF_MPICH = List.of("get_maxes", "get_appnum", "get_my_kvsname");
    /** MPICH 5 asks for this in MPI_Init, and then waits for its node's ranks in shared memory, with no fence. */
    private static final String ASKED_IN_MPI_INIT = HydraConventions.MEMORY_KINDS_KEY;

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
    private final HydraConventions hydra;
    private final List<String> opening = new ArrayList<>();
    private @Nullable SpawnRequest spawn;
    private int nameRequests;
    private boolean inBarrier;
    private boolean holdsRequest;

    Pmi1Client(
            PmiHost host,
            KeyValueSpace space,
            Map<String, String> preputs,
            TopologyFile topology,
            HydraConventions hydra,
            int rank,
            Conduit socket) {
        this.host = host;
        this.space = space;
        this.rank = rank;
        connection = new PmiConnection("PMI-1", host, rank, socket);
        this.preputs = preputs;
        this.topology = topology;
        this.hydra = hydra;
    }

    void greet(String greeting) {
        host.initialized(rank);
        answerInit(Line.fields(greeting));
        connection.start(this);
    }

    /** Names the version that is used, which is at most the client's. Subversion 2 would promise barriers over groups. */
    private void answerInit(Map<String, String> fields) {
        boolean older = "1".equals(fields.get("pmi_version")) && "0".equals(fields.get("pmi_subversion"));
        connection.send("cmd=response_to_init pmi_version=1 pmi_subversion=" + (older ? 0 : 1) + " rc=0\n");
    }

    @Override
    public int requestLength(Bytes input) {
        if (spawn == null && isPmi2(input)) {
            throw new Refusal(
                    "rank " + rank + " speaks PMI-2, though it was answered that PMI-1 is used",
                    "Allow the component pmi2 with --mca pmi, and have the program ask for version 2.");
        }
        int newline = input.indexOf('\n', 0);
        holdsRequest = newline >= 0 && inBarrier && waitsForBarrier(input.slice(0, newline));
        if (holdsRequest) {
            connection.pause();
        }
        return newline < 0 || holdsRequest ? -1 : newline + 1;
    }

    /** What is sent ahead of a barrier's end must see the others' puts. An abort cannot wait, and a second barrier is refused. */
    private static boolean waitsForBarrier(Bytes request) {
        String command = Line.fields(request.toLatin1()).getOrDefault("cmd", "");
        return !command.equals("abort") && !command.equals("barrier_in");
    }

    private void leaveBarrier(String reply) {
        inBarrier = false;
        connection.send(reply);
        if (holdsRequest) {
            connection.proceed(this);
        }
    }

    @Override
    public void serve(Bytes framed) {
        Bytes request = framed.slice(0, framed.length() - 1);
        String line = request.toLatin1();
        if (spawn != null || line.startsWith("mcmd=spawn")) {
            readSpawn(line);
            return;
        }
        Map<String, String> fields = Line.fields(line);
        Namespace job = host.namespace();
        String command = connection.required(fields, "cmd", request);
        if (opening.size() < OPENING_OF_MPICH.size()) {
            opening.add(command);
        }
        switch (command) {
            case "init" -> answerInit(fields);
            case "get_maxes" ->
                connection.send("cmd=maxes rc=0 kvsname_max=" + MAX_NAME_BYTES + " keylen_max="
                        + MpiConventions.MAX_KEY_BYTES + " vallen_max=" + MpiConventions.MAX_VALUE_BYTES + "\n");
            case "get_appnum" -> connection.send("cmd=appnum rc=0 appnum=" + job.programOf(rank) + "\n");
            case "get_universe_size" -> connection.send("cmd=universe_size rc=0 size=" + job.universeSize() + "\n");
            case "get_my_kvsname" ->
                connection.send(
                        "cmd=my_kvsname rc=0 kvsname=" + MpiConventions.nameForRank(space, ++nameRequests) + "\n");
            case "put" -> {
                MpiConventions.put(
                        space,
                        connection.required(fields, "key", request),
                        connection.required(fields, "value", request));
                connection.send("cmd=put_result rc=0\n");
            }
            case "get" -> {
                String key = connection.required(fields, "key", request);
                if (key.equals(ASKED_IN_MPI_INIT)) {
                    host.arrived(rank);
                }
                String value = space.get(key).orElse(preputs.get(key));
                if (key.equals(MpiConventions.PROCESS_MAPPING) && opening.equals(OPENING_OF_MPICH)) {
                    sendValue(hydra.mappingForMpich());
                } else if (value == null && key.equals(TopologyFile.KEY)) {
                    topology.find(
                            rank,
                            file -> sendValue(file.isPresent() ? file.get().toString() : null));
                } else {
                    sendValue(value);
                }
            }
            case "barrier_in" -> {
                inBarrier = true;
                space.fence(
                        rank,
                        () -> leaveBarrier("cmd=barrier_out rc=0\n"),
                        // MPICH 4 reads no rc in a barrier_out, and would go on as if all had come.
                        lost -> leaveBarrier("cmd=barrier_failed rc=1 msg=" + lost.replace(' ', '_') + "\n"));
            }
            case "finalize" -> {
                connection.finish();
                connection.send("cmd=finalize_ack rc=0\n");
            }
            case "abort" ->
                connection.abort(
                        connection.number(fields.getOrDefault("exitcode", "1"), request),
                        // MPICH 5 always sends this word, which says nothing.
                        Bytes.latin1(
                                "abort".equals(fields.get("message"))
                                        ? ""
                                        : fields.getOrDefault("message", "").replace("\\ ", " ")));
            case "publish_name" -> {
                int port = line.lastIndexOf(PORT);
                if (port < 0) {
                    throw connection.malformed("without port=", request);
                }
                host.others()
                        .publish(
                                serviceKey(line.substring(0, port)),
                                Bytes.latin1(line.substring(port + PORT.length())),
                                false,
                                accepted -> connection.send("cmd=publish_result "
                                        + (accepted ? "rc=0" : "rc=1 msg=name_not_accepted") + "\n"));
            }
            case "unpublish_name" ->
                host.others()
                        .unpublish(
                                serviceKey(line),
                                removed -> connection.send("cmd=unpublish_result "
                                        + (removed ? "rc=0" : "rc=1 msg=service_not_found") + "\n"));
            case "lookup_name" ->
                host.others()
                        .lookup(
                                serviceKey(line),
                                Duration.ZERO,
                                port -> connection.send("cmd=lookup_result "
                                        + port.map(found -> "rc=0 port=" + escaped(found.toLatin1()))
                                                .orElse("rc=1 msg=service_not_found")
                                        + "\n"));
            default -> throw connection.malformed("with an unknown command", request);
        }
    }

    /** Such a request has six characters of length in front and no newline, so that it would never seem whole. */
    private static boolean isPmi2(Bytes input) {
        return input.length() >= 10
                && input.at(0) <= '9'
                && input.slice(0, 10).toLatin1().matches(" *[0-9]+ *cmd=");
    }

    private void sendValue(@Nullable String value) {
        connection.send("cmd=get_result " + (value == null ? "rc=1 msg=not_found" : "rc=0 value=" + value) + "\n");
    }

    /** MPICH sends the spaces in a name as they are. */
    private String serviceKey(String line) {
        int start = line.indexOf(SERVICE);
        if (start < 0) {
            throw connection.malformed("without service=", Bytes.latin1(line));
        }
        return MpiConventions.serviceKey(line.substring(start + SERVICE.length()));
    }

    private static String escaped(String value) {
        return value.replace("\\", "\\\\").replace(" ", "\\ ").replace('\n', '?');
    }

    private void readSpawn(String line) {
        SpawnRequest request =
                spawn == null ? new SpawnRequest(fault -> connection.malformed(fault, Bytes.latin1(line))) : spawn;
        spawn = request;
        if (request.add(line)) {
            spawn = null;
            host.others()
                    .spawnWithKeys(
                            rank,
                            request.programs(),
                            request.note(),
                            child -> connection.send("cmd=spawn_result rc=0" + request.errorCodes(child) + "\n"),
                            why -> {
                                String word =
                                        why.lines().findFirst().orElse("failed").replaceAll("[^!-~]", "_");
                                connection.send("cmd=spawn_result rc=1 msg="
                                        + word.substring(0, Math.min(word.length(), MAX_REASON_BYTES)) + "\n");
                            });
        }
    }
}
