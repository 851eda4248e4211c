package dev.muster.pmi.pmi2;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.pmi.KeyValueSpace;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.PmiConnection;
import dev.muster.pmi.PmiHost;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Answers one rank's requests. */
final class Pmi2Client implements PmiConnection.Handler {
    private final PmiHost host;
    private final KeyValueSpace space;
    private final int rank;
    private final PmiConnection connection;
    private final NodeAttributes attributes;
    private final Ring ring;
    private final ConnectedJobs jobs;
    private int nameRequests;

    Pmi2Client(PmiHost host, KeyValueSpace space, int rank, Conduit socket) {
        this.host = host;
        this.space = space;
        this.rank = rank;
        connection = new PmiConnection("PMI-2", host, rank, socket);
        attributes = space.attachment(NodeAttributes.class, NodeAttributes::new);
        ring = space.attachment(Ring.class, () -> new Ring(host));
        jobs = space.attachment(ConnectedJobs.class, () -> new ConnectedJobs(host.others()));
    }

    void greet() {
        host.initialized(rank);
        connection.send("cmd=response_to_init pmi_version=2 pmi_subversion=0 rc=0\n");
        connection.start(this);
    }

    @Override
    public int requestLength(Bytes input) {
        if (input.length() < Pmi2Message.HEADER_BYTES) {
            return -1;
        }
        Bytes header = input.slice(0, Pmi2Message.HEADER_BYTES);
        int length = connection.number(header.toLatin1(), header);
        if (length <= 0) {
            throw connection.malformed("without a length", header);
        }
        return Pmi2Message.HEADER_BYTES + length;
    }

    @Override
    public void serve(Bytes request) {
        List<Map.Entry<String, String>> inOrder =
                Pmi2Message.fields(request.slice(Pmi2Message.HEADER_BYTES).toLatin1());
        if (inOrder == null) {
            throw connection.malformed("that is not a list of NAME=VALUE;", request);
        }
        Map<String, String> fields = new HashMap<>();
        inOrder.forEach(entry -> fields.putIfAbsent(entry.getKey(), entry.getValue()));
        UnaryOperator<String> field = name -> connection.required(fields, name, request);
        Pmi2Message response = Pmi2Message.responseTo(fields);
        switch (field.apply("cmd")) {
            case "fullinit" -> connection.send(identity(response).succeeded());
            case "job-getid" ->
                connection.send(response.with("jobid", MpiConventions.nameForRank(space, ++nameRequests))
                        .succeeded());
            case "info-getjobattr" ->
                connection.send(
                        response.withFound(jobAttribute(field.apply("key"))).succeeded());
            case "kvs-put" -> {
                MpiConventions.put(space, field.apply("key"), field.apply("value"));
                connection.send(response.succeeded());
            }
            case "kvs-get" -> get(fields.getOrDefault("jobid", ""), field.apply("key"), response);
            case "kvs-fence" ->
                space.fence(
                        rank,
                        () -> connection.send(response.succeeded()),
                        lost -> connection.send(response.failed(lost)));
            case "info-putnodeattr" -> {
                attributes.put(field.apply("key"), field.apply("value"));
                connection.send(response.succeeded());
            }
            case "info-getnodeattr" -> {
                if ("TRUE".equalsIgnoreCase(fields.get("wait"))) {
                    attributes.await(
                            field.apply("key"),
                            value -> connection.send(response.withFound(value).succeeded()));
                } else {
                    connection.send(response.withFound(attributes.get(field.apply("key")))
                            .succeeded());
                }
            }
            case "ring" -> {
                ring.offer(rank, field.apply("ring-left"), field.apply("ring-right"));
                space.exchange(
                        rank,
                        ring,
                        () -> connection.send(neighbours(response).succeeded()),
                        lost -> connection.send(response.failed(lost)));
            }
            case "finalize" -> {
                connection.finish();
                connection.send(response.succeeded());
            }
            case "abort" ->
                connection.abort(
                        connection.number(fields.getOrDefault("exitcode", "1"), request),
                        Bytes.latin1(fields.getOrDefault("msg", "")));
            case "name-publish" ->
                host.others()
                        .publish(
                                MpiConventions.serviceKey(field.apply("name")),
                                Bytes.latin1(field.apply("port")),
                                false,
                                accepted -> connection.send(
                                        accepted ? response.succeeded() : response.failed("name not accepted")));
            case "name-unpublish" ->
                host.others()
                        .unpublish(
                                MpiConventions.serviceKey(field.apply("name")),
                                removed -> connection.send(
                                        removed ? response.succeeded() : response.failed("service not found")));
            // Slurm's client reads the port from value=, and MPICH's from port=.
            case "name-lookup" ->
                host.others()
                        .lookup(
                                MpiConventions.serviceKey(field.apply("name")),
                                Duration.ZERO,
                                port -> connection.send(
                                        port.isPresent()
                                                ? response.withFound(port.get().toLatin1())
                                                        .with("port", port.get().toLatin1())
                                                        .succeeded()
                                                : response.withFound(null).failed("service not found")));
            case "spawn" -> spawn(new Pmi2Spawn(inOrder, fault -> connection.malformed(fault, request)), response);
            case "job-connect" ->
                jobs.connect(
                        field.apply("jobid"),
                        runs -> connection.send(
                                runs ? response.with("kvscopy", "FALSE").succeeded() : response.failed("no such job")));
            case "job-disconnect" ->
                connection.send(
                        jobs.knows(field.apply("jobid")) ? response.succeeded() : response.failed("not connected"));
            default -> throw connection.malformed("with an unknown command", request);
        }
    }

    private void get(String job, String key, Pmi2Message response) {
        if (jobs.knows(job) && !job.equals(space.name())) {
            jobs.get(
                    job,
                    key,
                    value -> connection.send(
                            response.withFound(value.orElse(null)).succeeded()),
                    () -> connection.send(response.failed("the job has ended")));
        } else {
            connection.send(
                    response.withFound(space.get(key).orElse(jobs.preput(key))).succeeded());
        }
    }

    private void spawn(Pmi2Spawn spawn, Pmi2Message response) {
        host.others()
                .spawnWithKeys(
                        rank,
                        spawn.programs(),
                        spawn.note(),
                        child -> {
                            jobs.add(child.name());
                            connection.send(response.with("jobid", child.name()).succeeded());
                        },
                        // The head has told the user why.
                        _ -> connection.send(response.failed("the spawn failed")));
    }

    private Pmi2Message identity(Pmi2Message response) {
        jobs.spawner().ifPresent(job -> response.with("spawner-jobid", job));
        return response.with("pmi-version", 2)
                .with("pmi-subversion", 0)
                .with("rank", rank)
                .with("size", host.namespace().size())
                .with("appnum", host.namespace().programOf(rank))
                .with("debugged", "FALSE")
                .with("pmiverbose", "FALSE");
    }

    private Pmi2Message neighbours(Pmi2Message response) {
        return response.with("ring-count", rank)
                .with("ring-left", ring.takeFromLeft(rank))
                .with("ring-right", ring.takeFromRight(rank));
    }

    private @Nullable String jobAttribute(String key) {
        return switch (key) {
            case MpiConventions.PROCESS_MAPPING, "PMI_dead_processes" ->
                space.get(key).orElse(null);
            case "universeSize" -> Integer.toString(host.namespace().universeSize());
            default -> null;
        };
    }
}
