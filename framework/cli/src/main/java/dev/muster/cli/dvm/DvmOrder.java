package dev.muster.cli.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.Frame;
import dev.muster.dvm.Result;
import dev.muster.dvm.Submission;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** {@code muster dvm add}, {@code drain} or {@code stop}, at the DVM's end. */
final class DvmOrder {
    private final DvmHead head;
    private final DvmPeer peer;
    private final long id;
    private final Instant submitted = Instant.now();

    DvmOrder(DvmHead head, DvmPeer peer, long id) {
        this.head = head;
        this.peer = peer;
        this.id = id;
    }

    void carryOut(Submission submission) {
        try {
            DvmLine line = DvmLine.parse(submission.arguments());
            if (line.action().equals("stop")) {
                head.stop(() -> finish(0));
                return;
            }
            head.requireUp();
            if (line.action().equals("add")) {
                head.dvm().pool().add(line.hosts(peer.client().caller(submission)), () -> finish(0), this::fail);
            } else {
                head.dvm().pool().drain(line.hostNames(peer.client().caller(submission)), () -> finish(0));
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void fail(RuntimeException problem) {
        peer.send(Frame.Kind.MESSAGE, id, Bytes.utf8(head.explain(problem)));
        finish(Refusal.EXIT_STATUS);
    }

    private void finish(int status) {
        peer.send(
                Frame.Kind.RESULT,
                id,
                new Result(status, false, List.of(), submitted, Optional.empty(), Instant.now()).toBytes());
    }
}
