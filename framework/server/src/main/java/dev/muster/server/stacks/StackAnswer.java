package dev.muster.server.stacks;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.AskStacks;
import dev.muster.dvm.ControlMessages.StacksEnd;
import dev.muster.dvm.ControlMessages.StacksPart;
import dev.muster.runtime.job.StackReporter;
import dev.muster.runtime.stacks.StackRequest;
import dev.muster.runtime.stacks.StackText;
import dev.muster.server.control.ClientConnection;

/** A job's answer to {@code muster stacks}. The head writes the text, so that any later command can ask it. */
public final class StackAnswer {
    private static final int PART_BYTES = 1 << 20;

    private StackAnswer() {}

    /** Takes the stacks, sends them and hangs up, or refuses. It returns what to run if the client leaves. */
    public static Runnable send(String id, StackReporter job, AskStacks question, ClientConnection connection) {
        StackRequest request = request(job, question);
        return job.take(request, jobs -> {
            if (jobs.stream()
                    .allMatch(it -> it.tree().ranks().isEmpty() && it.unseen().isEmpty())) {
                connection.refuse(
                        "no rank of job " + id + " is running", "'muster ps " + id + "' says what it waits for.");
                return;
            }
            sendParts(
                    connection,
                    false,
                    question.json()
                            ? StackJson.of(id, request, jobs)
                            : "job " + id + ": " + StackText.of(jobs, Integer.MAX_VALUE));
            if (question.picture()) {
                sendParts(connection, true, StackPicture.of(id, jobs));
            }
            connection.send(
                    0, new StacksEnd(jobs.stream().allMatch(it -> it.unseen().isEmpty())));
            connection.whenWritten(connection::close);
        });
    }

    private static StackRequest request(StackReporter job, AskStacks question) {
        if (!question.component().isEmpty() && !job.components().contains(question.component())) {
            throw new Refusal(
                    "the job has no stacks component '" + question.component() + "'",
                    "It has: " + String.join(", ", job.components()) + ".");
        }
        StackRequest usual = job.usualRequest();
        return new StackRequest(
                question.samples().orElse(usual.samples()),
                question.interval().orElse(usual.interval()),
                question.timeout().orElse(usual.timeout()),
                question.full(),
                question.allThreads(),
                question.component(),
                false);
    }

    private static void sendParts(ClientConnection connection, boolean picture, String text) {
        Bytes all = Bytes.utf8(text + "\n");
        for (int at = 0; at < all.length(); at += PART_BYTES) {
            connection.send(0, new StacksPart(picture, all.slice(at, Math.min(all.length(), at + PART_BYTES))));
        }
    }
}
