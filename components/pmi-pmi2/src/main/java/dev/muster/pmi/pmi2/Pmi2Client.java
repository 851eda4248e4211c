package dev.muster.pmi.pmi2;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.shared.Client;
import dev.muster.pmi.shared.ProcessMapping;
import dev.muster.pmi.shared.ServiceNames;
import dev.muster.pmi.shared.World;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Answers one rank's requests. */
final class Pmi2Client extends Client {
    private final NodeAttributes attributes;
    private final Ring ring;

    Pmi2Client(PmiHost host, World world, int rank, Conduit socket) {
        super("PMI-2", host, world, rank, socket);
        attributes = world.part(NodeAttributes.class, NodeAttributes::new);
        ring = world.part(Ring.class, () -> new Ring(host));
    }

    void greet() {
        begin("cmd=response_to_init pmi_version=2 pmi_subversion=0 rc=0\n");
    }

    @Override
    protected int requestLength(Bytes input) {
        if (input.length() < Pmi2Message.HEADER_BYTES) {
            return -1;
        }
        String header = input.slice(0, Pmi2Message.HEADER_BYTES).toLatin1();
        int length = number(header, header);
        if (length <= 0) {
            throw malformed("without a length", header);
        }
        return Pmi2Message.HEADER_BYTES + length;
    }

    @Override
    protected void serve(String request) {
        Map<String, String> fields = Pmi2Message.fields(request.substring(Pmi2Message.HEADER_BYTES));
        if (fields == null) {
            throw malformed("that is not a list of NAME=VALUE;", request);
        }
        UnaryOperator<String> field = name -> required(fields, name, request);
        Pmi2Message response = Pmi2Message.responseTo(fields);
        switch (field.apply("cmd")) {
            case "fullinit" -> send(identity(response).succeeded());
            case "job-getid" -> send(response.with("jobid", worldName()).succeeded());
            case "info-getjobattr" ->
                send(response.withFound(jobAttribute(field.apply("key"))).succeeded());
            case "kvs-put" -> {
                world.put(field.apply("key"), field.apply("value"));
                send(response.succeeded());
            }
            case "kvs-get" ->
                send(response.withFound(world.get(field.apply("key"))).succeeded());
            case "kvs-fence" ->
                world.fence(rank, () -> send(response.succeeded()), lost -> send(response.failed(lost)));
            case "info-putnodeattr" -> {
                attributes.put(field.apply("key"), field.apply("value"));
                send(response.succeeded());
            }
            case "info-getnodeattr" -> {
                if ("TRUE".equalsIgnoreCase(fields.get("wait"))) {
                    attributes.await(
                            field.apply("key"),
                            value -> send(response.withFound(value).succeeded()));
                } else {
                    send(response.withFound(attributes.get(field.apply("key"))).succeeded());
                }
            }
            case "ring" -> {
                ring.offer(rank, field.apply("ring-left"), field.apply("ring-right"));
                world.exchange(
                        rank, ring, () -> send(neighbours(response).succeeded()), lost -> send(response.failed(lost)));
            }
            case "finalize" -> {
                finish();
                send(response.succeeded());
            }
            case "abort" ->
                abort(number(fields.getOrDefault("exitcode", "1"), request), fields.getOrDefault("msg", ""));
            case "name-publish" ->
                ServiceNames.publish(
                        host,
                        field.apply("name"),
                        field.apply("port"),
                        accepted -> send(accepted ? response.succeeded() : response.failed("name not accepted")));
            case "name-unpublish" ->
                ServiceNames.unpublish(
                        host,
                        field.apply("name"),
                        removed -> send(removed ? response.succeeded() : response.failed("service not found")));
            // Slurm's client reads the port from value=, and MPICH's from port=.
            case "name-lookup" ->
                ServiceNames.lookup(
                        host,
                        field.apply("name"),
                        port -> send(
                                port.isPresent()
                                        ? response.withFound(port.get())
                                                .with("port", port.get())
                                                .succeeded()
                                        : response.withFound(null).failed("service not found")));
            case "spawn", "job-connect", "job-disconnect" -> send(response.failed("not supported by Muster"));
            default -> throw malformed("with an unknown command", request);
        }
    }

    private Pmi2Message identity(Pmi2Message response) {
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
            case ProcessMapping.KEY -> world.get(key);
            case "universeSize" -> Integer.toString(host.namespace().universeSize());
            default -> null;
        };
    }
}
