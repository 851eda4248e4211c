package dev.muster.server.node;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.ProcessName;
import dev.muster.mca.FrameworkLogs;
import dev.muster.mca.Settings;
import dev.muster.plm.Plm;
import dev.muster.posix.child.GuardedProcesses;
import dev.muster.posix.child.Guardian;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.MaskedFiles;
import dev.muster.posix.io.PooledThreads;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.socket.PrivateSockets;
import dev.muster.runtime.FacilityTable;
import dev.muster.runtime.gpus.GpuReport;
import dev.muster.runtime.limits.NodeLimit;
import dev.muster.runtime.restartfiles.RestartFileAccess;
import dev.muster.runtime.snapshots.RankWatch;
import dev.muster.runtime.stall.FileStamps;
import dev.muster.server.gpus.GpuDrivers;
import dev.muster.services.LocalSockets;
import dev.muster.services.Processes;
import dev.muster.services.UserFiles;
import dev.muster.services.Worker;
import dev.muster.stacks.shared.ProgramFinder;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.slf4j.Logger;

/** This process, as components see it. */
public final class RealNode implements Node {
    private static final FacilityTable<RealNode> TABLE = new FacilityTable<RealNode>()
            .add(RankWatch.class, node -> new RealRankWatch(node.loop))
            .add(
                    RestartFileAccess.Source.class,
                    node -> (patterns, excluded, changed) ->
                            new RestartFileWatch(node, node.loop, patterns, excluded, changed))
            .add(FileStamps.class, _ -> new RealFileStamps())
            .add(ProgramFinder.class, _ -> ProgramFinder.ofThisHost())
            .add(NodeLimit.Reader.class, _ -> new RealLimits())
            .add(GpuReport.Reader.class, node -> new GpuDrivers(node, Path.of("/")))
            .add(Worker.Threads.class, _ -> new PooledThreads())
            .add(
                    Processes.class,
                    node -> new GuardedProcesses(node.loop, node.facility(Guardian.class), node.environment))
            .add(LocalSockets.class, node -> new PrivateSockets(node.loop))
            .add(UserFiles.class, _ -> new MaskedFiles(OptionalInt.empty()));

    private final ProcessName self;
    private final String hostName = ThisProcess.hostName();
    private final EpollLoop loop;
    private final Settings settings;
    private final Environment environment;
    private final FacilityTable<RealNode>.Facilities facilities;
    private final FrameworkLogs logs;

    /** {@code prepared} has the facilities that every process needs, which were made while it started. */
    public RealNode(int index, Settings settings, Environment environment, List<Object> prepared) {
        this.self = ProcessName.daemon(index);
        this.settings = settings;
        this.environment = environment;
        this.logs = new FrameworkLogs(Plm.LOG_PREFIX + hostName + "]", settings);
        this.facilities = TABLE.openFor(this, type -> find(type, prepared));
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
        return facilities.get(type);
    }

    private static Object find(Class<?> type, List<Object> prepared) {
        for (Object facility : prepared) {
            if (type.isInstance(facility)) {
                return facility;
            }
        }
        throw new IllegalArgumentException("a real node has no " + type.getName());
    }
}
