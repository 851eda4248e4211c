package dev.muster.pmi.pmi1;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Namespace;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.shared.Client;
import dev.muster.pmi.shared.KeyValues;
import dev.muster.pmi.shared.Line;
import dev.muster.pmi.shared.World;
import java.util.Map;

/** Answers one rank's requests, each of which is a line, but for spawn. */
final class Pmi1Client extends Client {
    // Subversion 2 would promise barriers over groups of ranks.
    private static final String GREETING = "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0\n";
    /** MPICH 5 asks for this in MPI_Init, and then waits for its node's ranks in shared memory, with no fence. */
    private static final String ASKED_IN_MPI_INIT = "PMI_mpi_memory_alloc_kinds";

    private static final String UNSUPPORTED = " rc=1 msg=not_supported_by_muster\n";
    private static final int MAX_NAME_BYTES = 256;

    private boolean inSpawn;
    private String spawnsInAll = "";
    private String spawnsSoFar = "";

    Pmi1Client(PmiHost host, World world, int rank, Conduit socket) {
        super("PMI-1", host, world, rank, socket);
    }

    void greet() {
        begin(GREETING);
    }

    @Override
    protected int requestLength(Bytes input) {
        int newline = input.indexOf('\n', 0);
        return newline < 0 ? -1 : newline + 1;
    }

    @Override
    protected void serve(String request) {
        String line = request.substring(0, request.length() - 1);
        if (inSpawn || line.startsWith("mcmd=spawn")) {
            skipSpawn(line);
            return;
        }
        Map<String, String> fields = Line.fields(line);
        Namespace job = host.namespace();
        switch (required(fields, "cmd", line)) {
            case "init" -> send(GREETING);
            case "get_maxes" ->
                send("cmd=maxes rc=0 kvsname_max=" + MAX_NAME_BYTES + " keylen_max=" + KeyValues.MAX_KEY_BYTES
                        + " vallen_max=" + KeyValues.MAX_VALUE_BYTES + "\n");
            case "get_appnum" -> send("cmd=appnum rc=0 appnum=" + job.programOf(rank) + "\n");
            case "get_universe_size" -> send("cmd=universe_size rc=0 size=" + job.universeSize() + "\n");
            case "get_my_kvsname" -> send("cmd=my_kvsname rc=0 kvsname=" + worldName() + "\n");
            case "put" -> {
                world.put(required(fields, "key", line), required(fields, "value", line));
                send("cmd=put_result rc=0\n");
            }
            case "get" -> {
                String key = required(fields, "key", line);
                if (key.equals(ASKED_IN_MPI_INIT)) {
                    host.arrived(rank);
                }
                String value = world.get(key);
                send("cmd=get_result " + (value == null ? "rc=1 msg=not_found" : "rc=0 value=" + value) + "\n");
            }
            case "barrier_in" ->
                world.fence(
                        rank,
                        () -> send("cmd=barrier_out rc=0\n"),
                        // MPICH 4 reads no rc in a barrier_out, and would go on as if all had come.
                        lost -> send("cmd=barrier_failed rc=1 msg=" + lost.replace(' ', '_') + "\n"));
            case "finalize" -> {
                finish();
                send("cmd=finalize_ack rc=0\n");
            }
            case "abort" ->
                abort(
                        number(fields.getOrDefault("exitcode", "1"), line),
                        // MPICH 5 always sends this word, which says nothing.
                        "abort".equals(fields.get("message"))
                                ? ""
                                : fields.getOrDefault("message", "").replace("\\ ", " "));
            case "publish_name" -> send("cmd=publish_result" + UNSUPPORTED);
            case "unpublish_name" -> send("cmd=unpublish_result" + UNSUPPORTED);
            case "lookup_name" -> send("cmd=lookup_result" + UNSUPPORTED);
            default -> throw malformed("with an unknown command", line);
        }
    }

    /** A spawn has one field a line and one block per program, and only the last block is answered. */
    private void skipSpawn(String line) {
        Map<String, String> field = Line.fields(line);
        if (line.startsWith("totspawns=") || line.startsWith("spawnssofar=")) {
            spawnsInAll = field.getOrDefault("totspawns", spawnsInAll);
            spawnsSoFar = field.getOrDefault("spawnssofar", spawnsSoFar);
        }
        inSpawn = !line.strip().equals("endcmd");
        if (!inSpawn && spawnsSoFar.equals(spawnsInAll)) {
            send("cmd=spawn_result" + UNSUPPORTED);
        }
    }
}
