package dev.muster.server.node;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.ProcessName;
import dev.muster.core.Tools;
import dev.muster.mca.FrameworkLogs;
import dev.muster.mca.Settings;
import dev.muster.plm.Plm;
import dev.muster.posix.EpollLoop;
import dev.muster.posix.GuardedProcesses;
import dev.muster.posix.Guardian;
import dev.muster.posix.MaskedFiles;
import dev.muster.posix.PooledThreads;
import dev.muster.posix.PrivateSockets;
import dev.muster.posix.ThisProcess;
import dev.muster.runtime.snapshots.RankWatch;
import dev.muster.services.LocalSockets;
import dev.muster.services.Processes;
import dev.muster.services.Services;
import dev.muster.services.UserFiles;
import dev.muster.services.Worker;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;

/** This process, as components see it. */
public final class RealNode implements Node {
    private final ProcessName self;
    private final String hostName = ThisProcess.hostName();
    private final EpollLoop loop;
    private final Settings settings;
    private final Environment environment;
    private final List<Object> facilities;
    private final FrameworkLogs logs;

    public RealNode(int index, Settings settings, Environment environment, List<Object> facilities) {
        this.self = ProcessName.daemon(index);
        this.settings = settings;
        this.environment = environment;
        this.logs = new FrameworkLogs(Plm.LOG_PREFIX + hostName + "]", settings);
        this.facilities = new CopyOnWriteArrayList<>(facilities);
        this.loop = facility(EpollLoop.class);
    }

    @Override
    public ProcessName self() {
        return self;
    }

    @Override
    public String hostName() {
        return hostName;
    }

    @Override
    public EpollLoop loop() {
        return loop;
    }

    @Override
    public <T> T get(Parameter<T> parameter) {
        return settings.get(parameter);
    }

    @Override
    public Environment environment() {
        return environment.copy();
    }

    @Override
    public Bytes random(int count) {
        return ThisProcess.random(count);
    }

    @Override
    public Logger log(String framework) {
        return logs.of(framework);
    }

    @Override
    public <T> T facility(Class<T> type) {
        for (Object facility : facilities) {
            if (type.isInstance(facility)) {
                return type.cast(facility);
            }
        }
        if (type == RankWatch.class) {
            // Made when first asked for, so that a run without snapshots loads none of it.
            facilities.add(new RealRankWatch(loop));
            return facility(type);
        }
        if (type == Worker.Threads.class) {
            facilities.add(new PooledThreads());
            return facility(type);
        }
        if (type == Processes.class) {
            return type.cast(new GuardedProcesses(loop, facility(Guardian.class), environment));
        }
        if (type == LocalSockets.class) {
            return type.cast(new PrivateSockets(loop));
        }
        if (type == UserFiles.class) {
            return type.cast(new MaskedFiles(OptionalInt.empty()));
        }
        if (type == Tools.class) {
            return type.cast(Services.of(this).tools());
        }

        throw new IllegalArgumentException("a real node has no " + type.getName());
    }
}
