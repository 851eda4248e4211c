package dev.muster.runtime.head;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Catalog;
import dev.muster.mca.Framework;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.ras.Host;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.Installation;
import dev.muster.runtime.daemon.Daemon;
import dev.muster.runtime.daemon.GrpcommChoice;
import dev.muster.runtime.fleet.Fleet;
import dev.muster.runtime.job.AllocationWatch;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.HeadResources;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.job.JobOwner;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.launch.InputBudget;
import dev.muster.runtime.launch.JobServices;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.scheduling.Admission;
import dev.muster.runtime.scheduling.SlotAllocator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The process that jobs are submitted to. It is the daemon of its own node, starts the others, and shares them among its jobs. A
 * plain run is a head with one job, which stops when that ends. All calls come on the loop, or before that runs.
 */
public final class Head {
    private static final int TERMINATED = 143;

    private final Loop loop;
    private final HeadResources resources;
    private final HostPool pool;
    private final Map<JobOwner, HeadJob> jobs = new LinkedHashMap<>();
    /** The jobs that may still need the daemons. */
    private final Set<JobOwner> active = new HashSet<>();

    private final Map<JobOwner, List<Bytes>> outputFiles = new HashMap<>();
    private final List<Runnable> awaitingDaemons = new ArrayList<>();
    private Runnable whenStopped = () -> {};
    private boolean stopping;
    private boolean daemonsEnded;

    /** {@code log} gets the daemons' log lines, and the losses of the pool's hosts. */
    public Head(Node node, Selector selector, Installation installation, NameService names, Consumer<String> log) {
        loop = node.loop();
        Daemon daemon = new Daemon(node, selector);
        Fleet fleet = new Fleet(daemon, installation, log, this::lost);
        SlotAllocator slots = new SlotAllocator(loop, fleet.table()::machineOf);
        resources = new HeadResources(
                daemon,
                fleet,
                slots,
                new JobServices(loop),
                new InputBudget(),
                names,
                new AllocationWatch(daemon, jobs.values(), log));
        pool = new HostPool(node, selector, fleet, slots, names, log);
    }

    /** Gets ready the components that a job on this machine needs. Those that start its ranks follow while it is mapped. */
    public static void prepareForRanks(Catalog catalog, Settings settings, Environment environment) {
        List<Framework<?>> ofHead = List.of(Frameworks.RAS, Frameworks.RMAPS, Frameworks.ERRMGR, Frameworks.IOF);
        catalog.prepare(Selector.likelyChoices(catalog, settings, environment, ofHead, List.of()));
        catalog.prepareInBackground(Selector.likelyChoices(
                catalog, settings, environment, List.of(Frameworks.ODLS), List.of(Frameworks.PMI)));
    }

    /** Works out the codec of the largest message ahead of its use. Any thread may call it. */
    public static void prepareMessages() {
        RecordCodec.prepare(LaunchSpec.class);
    }

    /** Like {@link #prepareForRanks}, for the components that it takes to start daemons. */
    public static void prepareForDaemons(Catalog catalog, Settings settings, Environment environment) {
        catalog.prepare(Selector.likelyChoices(
                catalog,
                settings,
                environment,
                List.of(
                        Frameworks.RAS,
                        Frameworks.RMAPS,
                        Frameworks.ERRMGR,
                        Frameworks.OOB,
                        Frameworks.PLM,
                        Frameworks.ROUTED),
                List.of(Frameworks.SENSOR)));
    }

    /** The hosts that the jobs share. Until some are added, each job finds its own. */
    public HostPool pool() {
        return pool;
    }

    public AllocationWatch allocation() {
        return resources.allocation();
    }

    /** Chooses the job's components, or refuses. The job starts on the next turn of the loop. */
    public HeadJob submit(JobOrder order) {
        return submit(order, Admission.IN_TURN);
    }

    public HeadJob submit(JobOrder order, Admission admission) {
        if (stopping) {
            throw new Refusal("the DVM is stopping", "Start it again with 'muster dvm start'.");
        }
        Selector selector = order.selector();
        Settings settings = selector.settings();
        JobRequest request = order.request();
        Optional<Bytes> prefix = request.filePrefix();
        List<Bytes> files = request.fileNames();
        for (Bytes name : files) {
            if (isWritten(name) && (prefix.isPresent() || !DvmFileNames.maySeveralJobsUse(name))) {
                throw new Refusal(
                        "another job in this DVM writes to the files of "
                                + (prefix.isPresent() ? "--output-filename " : "") + name,
                        "Give each job a " + (prefix.isPresent() ? "prefix" : "pattern") + " of its own.");
            }
        }
        OutputChoice.narrow(settings, request, selector.allowedNames(Frameworks.IOF));
        ErrmgrChoice.narrow(settings, request);
        GrpcommChoice.pin(order.node(), selector);
        if (request.inputInheritable()) {
            resources.fleet().table().shareInput(order.input());
        }
        JobOwner client = new Client(order, admission);
        HeadJob job = HeadJob.submit(resources, order, client);
        resources.allocation().open();
        if (admission == Admission.AS_PLAIN_RUN && jobs.isEmpty()) {
            pool.firstJobSubmitted();
        }
        jobs.put(client, job);
        active.add(client);
        if (!files.isEmpty()) {
            outputFiles.put(client, files);
        }
        return job;
    }

    /** Whether a job has files of that prefix or pattern. */
    private boolean isWritten(Bytes name) {
        return outputFiles.values().stream().anyMatch(names -> names.contains(name));
    }

    /** Takes no more jobs. The last one ends the daemons while its output is written, and finishes when they are gone. */
    public void stopWhenEmpty() {
        stopping = true;
    }

    /** Ends the jobs, and then the daemons. */
    public void stop(Runnable stopped) {
        stopping = true;
        whenStopped = stopped;
        if (jobs.isEmpty()) {
            endDaemons(stopped);
        }
        List.copyOf(jobs.values())
                .forEach(job -> job.interrupt(TERMINATED, "the job was ended, since its DVM is stopping"));
    }

    /** Keeps the daemons from taking this process for lost while it is stopped. */
    public void suspendHeartbeats(boolean suspended) {
        resources.fleet().suspendLeases(suspended);
    }

    private void lost(List<Integer> daemons, Failure failure) {
        pool.lost(failure);
        List.copyOf(jobs.values()).forEach(job -> job.lost(daemons, failure));
    }

    private void endDaemons(Runnable ended) {
        if (daemonsEnded) {
            ended.run();
            return;
        }
        awaitingDaemons.add(ended);
        if (awaitingDaemons.size() == 1) {
            Countdown both = new Countdown(2, () -> {
                daemonsEnded = true;
                awaitingDaemons.forEach(Runnable::run);
            });
            resources.allocation().close(both);
            resources.fleet().close(both);
        }
    }

    private final class Client implements JobOwner {
        private final JobOrder order;
        private final Admission admission;

        Client(JobOrder order, Admission admission) {
            this.order = order;
            this.admission = admission;
        }

        @Override
        public Optional<Supplier<List<Host>>> hosts() {
            return pool.offer(admission, order);
        }

        @Override
        public SlotAllocator.Allocation newAllocation(SlotAllocator slots) {
            return admission == Admission.IN_TURN
                    ? slots.newAllocation()
                    : slots.newPlainAllocation(pool, admission == Admission.AT_ONCE);
        }

        @Override
        public void idleDaemonLost(String host) {
            pool.sayIdleLoss(host, order.terminal());
        }

        @Override
        public void release(Runnable released) {
            active.remove(this);
            if (stopping && active.isEmpty()) {
                endDaemons(released);
            } else {
                loop.post(released);
            }
        }

        @Override
        public void finished(int status) {
            active.remove(this);
            jobs.remove(this);
            outputFiles.remove(this);
            if (admission == Admission.AS_PLAIN_RUN) {
                pool.jobEnded();
            }
            order.finished().accept(status);
            if (stopping && jobs.isEmpty()) {
                endDaemons(whenStopped);
            }
        }
    }
}
