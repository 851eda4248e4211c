package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.ProcessName;
import dev.muster.core.Scratch;
import dev.muster.mca.Settings;
import dev.muster.services.JobStreams;
import dev.muster.services.LocalSockets;
import dev.muster.services.Processes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** A node as one job sees it, in a process that other jobs may share: with its own parameters, loop and files. */
public final class JobNode implements Node {
    private static final FacilityTable<JobNode> TABLE = new FacilityTable<JobNode>()
            .add(Processes.class, node -> new JobProcesses(node.process.facility(Processes.class), node.loop))
            .add(LocalSockets.class, node -> new JobSockets(node.process.facility(LocalSockets.class), node.loop))
            .add(Scratch.class, JobNode::openScratch);

    private final Node process;
    private final Settings settings;
    private final JobLoop loop;
    private final FacilityTable<JobNode>.Facilities facilities;
    private LaunchScratch.@Nullable Part scratch;

    public JobNode(Node process, Settings settings, JobLoop loop) {
        this.process = process;
        this.settings = settings;
        this.loop = loop;
        facilities = TABLE.openFor(this, process::facility);
    }

    /** On the head: lets the job's components write to its user. */
    public void useStreams(JobStreams ofUser) {
        facilities.provide(JobStreams.class, ofUser);
    }

    private Scratch openScratch() {
        scratch = process.facility(LaunchScratch.class).open();
        return scratch.files();
    }

    public void removeFiles() {
        if (scratch != null) {
            scratch.removeAll().run();
        }
    }

    @Override
    public <T> T facility(Class<T> type) {
        return facilities.get(type);
    }

    @Override
    public <T> T get(Parameter<T> parameter) {
        return settings.get(parameter);
    }

    @Override
    public JobLoop loop() {
        return loop;
    }

    @Override
    public ProcessName self() {
        return process.self();
    }

    @Override
    public String hostName() {
        return process.hostName();
    }

    @Override
    public Environment environment() {
        return process.environment();
    }

    @Override
    public Bytes random(int count) {
        return process.random(count);
    }

    @Override
    public Logger log(String framework) {
        return process.log(framework);
    }
}
