package dev.muster.server.control;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.muster.core.Bytes;
import dev.muster.runtime.gpus.GpuIds;
import dev.muster.runtime.gpus.RankPlace;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.launch.JobStatus;
import dev.muster.runtime.protocol.ProgramSpec;
import java.time.Duration;
import java.util.Arrays;

/** One job of {@code muster ps --json}, as its head writes it. */
public final class StatusJson {
    private StatusJson() {}

    public static Bytes of(JobRequest request, int pid, Duration age, JobStatus status) {
        JsonArray ranks = new JsonArray();
        for (JobStatus.Rank rank : status.ranks()) {
            JsonObject one = new JsonObject();
            one.addProperty("rank", rank.rank());
            one.addProperty("host", rank.host());
            one.addProperty("pid", rank.pid() == 0 ? null : rank.pid());
            one.addProperty("state", rank.state());
            one.addProperty("cpuSeconds", rank.cpuMs() / 1000.0);
            one.addProperty("memoryBytes", rank.residentKb() * 1024);
            one.addProperty("recent", rank.history().isEmpty() ? null : rank.history());
            one.addProperty("waitsFor", rank.waitsFor().isEmpty() ? null : rank.waitsFor());
            JsonArray gpus = new JsonArray();
            RankPlace place = status.places().get(rank.rank());
            if (place != null) {
                Arrays.stream(GpuIds.numbers(place.gpus()).toArray()).forEach(gpus::add);
            }
            one.add("gpus", gpus);
            ranks.add(one);
        }
        JsonObject job = outline(request.conditions().job(), pid, status.state());
        job.addProperty("seconds", age.toSeconds());
        job.addProperty("command", ProgramSpec.commandLine(request.programs()));
        job.addProperty("waitsFor", status.waitsFor().isEmpty() ? null : status.waitsFor());
        job.addProperty(
                "gpusPerRank",
                request.placement().binding().gpus().map(Object::toString).orElse(null));
        job.add("ranks", ranks);
        return Bytes.utf8(job.toString());
    }

    /** All that is known of a job whose head does not answer. */
    public static JsonObject outline(String id, int pid, String state) {
        JsonObject job = new JsonObject();
        job.addProperty("job", id);
        job.addProperty("pid", pid);
        job.addProperty("state", state);
        job.add("seconds", null);
        job.add("command", null);
        job.add("waitsFor", null);
        job.add("gpusPerRank", null);
        job.add("ranks", new JsonArray());
        return job;
    }
}
