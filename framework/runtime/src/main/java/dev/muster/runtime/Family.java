package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.errmgr.Failure;
import dev.muster.pmi.OtherJobs;
import dev.muster.runtime.placement.NameService;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The jobs that one job has spawned, and theirs. They end with a failure of any, and the first ends last. */
final class Family {
    /** The job that the user started. */
    interface Founder {
        /** Returns a job that has yet to be started, or refuses. */
        JobRun beget(JobRequest request, Child child);

        void childFailed(Failure failure);

        void shrank();
    }

    /** A spawned job's ties to its family. */
    final class Child {
        final int number = ++newest;
        final OtherJobs.Parent parent;
        private Errand.@Nullable Reply caller;
        private boolean failed;

        private Child(OtherJobs.Parent parent, Errand.Reply caller) {
            this.parent = parent;
            this.caller = caller;
        }

        Family family() {
            return Family.this;
        }

        void started(Namespace namespace) {
            WireWriter out = new WireWriter();
            namespace.write(out);
            answer(true, out.toBytes());
        }

        /** Until all ranks have started, a failure is the caller's to deal with. An empty text is no news. */
        void failed(int status, String text) {
            if (failed) {
                return;
            }
            failed = true;
            if (caller != null) {
                if (!text.isEmpty()) {
                    say.accept("a spawn failed: " + text);
                }
                answer(false, Bytes.utf8(text));
            } else if (status != 0) {
                founder.childFailed(new Failure(
                        Failure.Kind.OTHER,
                        status,
                        Ranges.NONE,
                        "",
                        text.isEmpty() ? "" : "spawned job " + number + ": " + text,
                        ""));
            }
        }

        void ended() {
            children.remove(this);
            founder.shrank();
        }

        private void answer(boolean success, Bytes body) {
            if (caller != null) {
                caller.send(success, body);
            }
            caller = null;
        }
    }

    /** Whether the run goes on from a snapshot of an earlier one. */
    final boolean resumed;

    private final JobRequest request;
    private final Founder founder;
    private final Consumer<String> say;
    private final Map<Child, JobRun> children = new LinkedHashMap<>();
    private int newest = 1;

    Family(JobRequest request, boolean resumed, Founder founder, Consumer<String> say) {
        this.resumed = resumed;
        this.request = request;
        this.founder = founder;
        this.say = say;
    }

    void spawn(JobSpec of, WireReader order, Errand.Reply reply, NameService nameService) {
        OtherJobs.Parent parent = new OtherJobs.Parent(of.namespace(), order.integer(), order.bytes());
        Child child = new Child(parent, reply);
        try {
            ProgramSpec own = of.programs().get(of.namespace().programOf(parent.rank()));
            JobRun job = founder.beget(request.spawning(own, order.list(OtherJobs.Program::read)), child);
            children.put(child, job);
            job.start(nameService);
        } catch (Refusal e) {
            child.failed(Refusal.EXIT_STATUS, e.getMessage());
        }
    }

    List<JobRun> jobs() {
        return List.copyOf(children.values());
    }
}
