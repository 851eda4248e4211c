package dev.muster.server.stacks;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.muster.core.Ranges;
import dev.muster.core.text.ProblemAndRemedy;
import dev.muster.runtime.stacks.JobStacks;
import dev.muster.runtime.stacks.Motion;
import dev.muster.runtime.stacks.StackRequest;
import dev.muster.runtime.stacks.StackTree;
import dev.muster.stacks.StackFrame;
import java.util.List;

/** Writes the output of {@code muster stacks --json}. */
final class StackJson {
    private StackJson() {}

    static String of(String id, StackRequest request, List<JobStacks> jobs) {
        JsonArray groups = new JsonArray();
        JsonArray notes = new JsonArray();
        JsonArray silent = new JsonArray();
        JsonArray notRunning = new JsonArray();
        for (JobStacks job : jobs) {
            job.tree().groups().forEach(group -> groups.add(group(job, group)));
            job.notes().forEach((text, ranks) -> {
                JsonObject note = ranks(job, ranks);
                ProblemAndRemedy parts = ProblemAndRemedy.of(text);
                note.addProperty("problem", parts.problem());
                note.addProperty("remedy", parts.remedy());
                notes.add(note);
            });
            if (!job.silent().isEmpty()) {
                silent.add(ranks(job, job.silent()));
            }
            if (!job.notRunning().isEmpty()) {
                notRunning.add(ranks(job, job.notRunning()));
            }
        }
        JsonObject all = new JsonObject();
        all.addProperty("job", id);
        all.addProperty("samples", request.samples());
        all.add("groups", groups);
        all.add("notes", notes);
        all.add("silent", silent);
        all.add("notRunning", notRunning);
        return all.toString();
    }

    private static JsonObject group(JobStacks job, StackTree.Group group) {
        JsonObject json = ranks(job, group.ranks());
        for (Motion motion : List.of(Motion.STUCK, Motion.BUSY, Motion.MOVING)) {
            json.addProperty(
                    motion.word(),
                    group.ends().getOrDefault(motion, Ranges.NONE).toString());
        }
        JsonArray frames = new JsonArray();
        for (StackFrame frame : group.frames()) {
            JsonObject call = new JsonObject();
            call.addProperty("function", frame.function().isEmpty() ? null : frame.function());
            call.addProperty("file", frame.file().isEmpty() ? null : frame.file());
            call.addProperty("line", frame.line() == 0 ? null : frame.line());
            frames.add(call);
        }
        json.add("frames", frames);
        return json;
    }

    private static JsonObject ranks(JobStacks job, Ranges ranks) {
        JsonObject json = new JsonObject();
        json.addProperty("jobNumber", job.number());
        json.addProperty("ranks", ranks.toString());
        json.addProperty("count", ranks.size());
        json.addProperty("hosts", job.hostsOf(ranks));
        return json;
    }
}
