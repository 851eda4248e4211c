package dev.muster.runtime.job;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.pmi.OtherJobs;
import dev.muster.ras.Host;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.protocol.JobServiceMessages.Requester;
import dev.muster.runtime.scheduling.Placer;
import dev.muster.runtime.scheduling.SlotAllocator;
import dev.muster.runtime.scheduling.SoftSizes;
import dev.muster.runtime.scheduling.SpawnHosts;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The owner of a job that a rank has spawned. Until all its ranks have started, a failure goes to that rank as the answer. */
final class SpawnedJob implements JobOwner {
    private final Supervisor supervisor;
    private final OtherJobs.Parent parent;
    private final Bytes fabricKey;
    private final SlotAllocator.Allocation parentsSlots;
    private final SpawnHosts hosts;
    private final UserTerminal terminal;
    private final Loop loop;
    private final int number;
    private final Placer.WhenFull whenFull;
    private @Nullable Requester requester;
    private @Nullable HeadJob job;
    private List<Host> added = List.of();
    private Optional<SoftSizes> soft = Optional.empty();
    private boolean displaysMap;

    SpawnedJob(
            Supervisor supervisor,
            OtherJobs.Parent parent,
            Bytes fabricKey,
            SlotAllocator.Allocation parentsSlots,
            UserTerminal terminal,
            Loop loop,
            Requester requester) {
        this.supervisor = supervisor;
        this.parent = parent;
        this.fabricKey = fabricKey;
        this.parentsSlots = parentsSlots;
        this.terminal = terminal;
        this.loop = loop;
        this.requester = requester;
        hosts = supervisor.root().placement.mapper.spawnHosts();
        number = supervisor.nextJobNumber();
        whenFull = supervisor.spawned().isEmpty() ? Placer.WhenFull.FAIL : Placer.WhenFull.RETRY;
    }

    /** {@code read} and {@code make} may refuse. */
    void start(Supplier<SpawnBuilder> read, Function<JobRequest, HeadJob> make) {
        try {
            SpawnBuilder spawn = read.get();
            added = hosts.toAdd(spawn.addedHosts());
            soft = spawn.soft();
            displaysMap = spawn.displaysMap();
            job = make.apply(spawn.request());
            supervisor.add(job);
            job.start();
        } catch (Refusal e) {
            refuse(e.getMessage());
        }
    }

    @Override
    public Optional<Supplier<List<Host>>> hosts() {
        return Optional.of(() -> hosts.with(added));
    }

    @Override
    public Optional<SoftSizes> softSizes() {
        return soft;
    }

    @Override
    public boolean displaysMap() {
        return displaysMap;
    }

    @Override
    public Optional<OtherJobs.Parent> parent() {
        return Optional.of(parent);
    }

    @Override
    public Optional<Bytes> fabricKey() {
        return Optional.of(fabricKey);
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public SlotAllocator.Allocation newAllocation(SlotAllocator slots) {
        return parentsSlots.newChild();
    }

    @Override
    public Placer.WhenFull whenFull() {
        return whenFull;
    }

    @Override
    public void started(Namespace namespace) {
        if (requester != null) {
            // Not sooner, or a host that cannot be reached would hold up every later spawn.
            hosts.add(added);
            requester.succeed(RecordCodec.encode(namespace));
            requester = null;
            supervisor.supervise(requireNonNull(job), number, namespace.size());
        }
    }

    @Override
    public void aborted() {
        HeadJob ended = requireNonNull(job);
        if (requester != null) {
            refuse(ended.failures().text());
        } else {
            supervisor.aborted(ended);
        }
    }

    /** An empty text is no news to the user. */
    private void refuse(String why) {
        if (!why.isEmpty()) {
            terminal.say("a spawn failed: " + SpawnKeys.explain(why));
        }
        requireNonNull(requester).fail(why);
        requester = null;
    }

    @Override
    public void release(Runnable released) {
        loop.post(released);
    }

    @Override
    public void finished(int status) {
        if (requester != null) {
            aborted();
        }
        supervisor.remove(requireNonNull(job));
    }
}
