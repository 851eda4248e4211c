package dev.muster.runtime.launch;

import dev.muster.core.HostList;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.iof.JobEvent;
import dev.muster.iof.Sink;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchMessages.RankFinished;
import dev.muster.runtime.protocol.LaunchMessages.RankStarted;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Tells the sinks what happens to a job. */
public final class JobEvents {
    private final List<Sink> sinks;

    JobEvents(List<Sink> sinks) {
        this.sinks = new ArrayList<>(sinks);
    }

    void started(String job, Namespace namespace) {
        emit(
                "jobStart",
                "job",
                job,
                "size",
                namespace.size(),
                "hosts",
                HostList.of(namespace.nodes()).toString());
    }

    /** Passes on what the daemons say of each rank. */
    void follow(TypedMessenger channel, Namespace namespace) {
        channel.listen(
                RankStarted.class,
                (_, m) -> emit("rankStart", "rank", m.rank(), "host", namespace.hostOf(m.rank()), "pid", m.pid()));
        channel.listen(
                RankFinished.class,
                (_, m) -> emit("rankExit", "rank", m.rank(), "host", namespace.hostOf(m.rank()), "status", m.status()));
    }

    public void failed(Failure failure) {
        emit(
                "failure",
                "kind",
                failure.kind().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                "status",
                failure.status(),
                "ranks",
                failure.ranks().toString(),
                "host",
                failure.host(),
                "message",
                failure.what());
    }

    public void restarted(Ranges ranks, String origin, String hosts) {
        emit("restart", "ranks", ranks.toString(), "from", origin, "hosts", hosts);
    }

    /** The last event. */
    void ended(int status) {
        emit("jobEnd", "status", status);
        sinks.clear();
    }

    private void emit(String name, Object... namesAndValues) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            fields.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        JobEvent event = new JobEvent(name, Instant.now(), fields);
        for (Sink sink : sinks) {
            sink.event(event);
        }
    }
}
