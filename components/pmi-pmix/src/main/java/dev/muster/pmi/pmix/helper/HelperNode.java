package dev.muster.pmi.pmix.helper;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.ProcessName;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.process.ThisProcess;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/** The helper as one job's session sees it. What the job's tasks throw fails that job, and spares the others. */
final class HelperNode implements Node, Loop {
    private final EpollLoop loop;
    private final PmiHost host;
    private final ProcessName self;
    private final Map<String, String> settings;
    private final Logger log;

    HelperNode(EpollLoop loop, DaemonSide daemon, DaemonSide.Setup setup) {
        this.loop = loop;
        host = daemon.host();
        self = ProcessName.daemon(setup.daemon());
        settings = host.settings();
        log = setup.verbosity() == 0 ? NOPLogger.NOP_LOGGER : new ForwardedLog(daemon, setup.verbosity());
    }

    void execute(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | LinkageError e) {
            host.fail(Library.explain(e));
        }
    }

    @Override
    public void post(Runnable task) {
        loop.post(() -> execute(task));
    }

    @Override
    public Timer after(Duration delay, Runnable task) {
        return loop.after(delay, () -> execute(task));
    }

    @Override
    public long nowNs() {
        return loop.nowNs();
    }

    @Override
    public ProcessName self() {
        return self;
    }

    @Override
    public String hostName() {
        return ThisProcess.hostName();
    }

    @Override
    public Loop loop() {
        return this;
    }

    @Override
    public <T> T get(Parameter<T> parameter) {
        return parameter.parse(settings.getOrDefault(parameter.name(), parameter.defaultText()), "the daemon");
    }

    @Override
    public Environment environment() {
        return ThisProcess.environment();
    }

    @Override
    public Bytes random(int count) {
        return ThisProcess.random(count);
    }

    @Override
    public Logger log(String framework) {
        return log;
    }

    @Override
    public <T> T facility(Class<T> type) {
        if (type != EpollLoop.class) {
            throw new IllegalArgumentException("libpmix's helper has no " + type.getName());
        }
        return type.cast(loop);
    }
}
