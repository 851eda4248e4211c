package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.ProcessName;
import dev.muster.core.Scratch;
import dev.muster.core.Tools;
import dev.muster.mca.Settings;
import dev.muster.services.JobStreams;
import dev.muster.services.LocalSockets;
import dev.muster.services.Processes;
import dev.muster.services.Services;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** A node as one job sees it, in a process that other jobs may share: with its own parameters, loop and files. */
public final class JobNode implements Node {
    private final Node process;
    private final Settings settings;
    private final JobLoop loop;
    private LaunchScratch.@Nullable Part scratch;
    private @Nullable JobStreams streams;

    public JobNode(Node process, Settings settings, JobLoop loop) {
        this.process = process;
        this.settings = settings;
        this.loop = loop;
    }

    /** On the head: lets the job's components write to its user. */
    public void useStreams(JobStreams ofUser) {
        streams = ofUser;
    }

    public void removeFiles() {
        if (scratch != null) {
            scratch.removeAll().run();
        }
    }

    @Override
    public <T> T facility(Class<T> type) {
        if (type == JobStreams.class && streams != null) {
            return type.cast(streams);
        }
        if (type == Processes.class) {
            return type.cast(new JobProcesses(process.facility(Processes.class), loop));
        }
        if (type == LocalSockets.class) {
            return type.cast(new JobSockets(process.facility(LocalSockets.class), loop));
        }
        if (type == Tools.class) {
            return type.cast(Services.of(this).tools());
        }
        if (type != Scratch.class) {
            return process.facility(type);
        }
        if (scratch == null) {
            scratch = process.facility(LaunchScratch.class).open();
        }
        return type.cast(scratch.files());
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
