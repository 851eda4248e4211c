package dev.muster.sim;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.ProcessName;
import dev.muster.mca.Settings;
import dev.muster.runtime.ErrorExplainer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/** One process on a simulated host: the head or a daemon. Once it has gone, nothing of it runs. */
final class SimNode implements Node, Loop {
    /** Set on simulated nodes alone, so that a real run does not load the simulator's components. */
    static final String VARIABLE = "MUSTER_SIMULATED";

    final World world;
    final String host;
    final int index;

    /** Unlike the index, this differs for a daemon that is started a second time. */
    final int pid;

    @Nullable
    SimTransport transport;

    @Nullable
    SimSession session;

    private final Settings settings;

    /** What the system does for a process that exits, such as closing its connections. */
    private final List<Consumer<String>> atExit = new ArrayList<>();

    private boolean alive = true;

    SimNode(World world, String host, int index, int pid, Settings settings) {
        this.world = world;
        this.host = host;
        this.index = index;
        this.pid = pid;
        this.settings = settings;
    }

    static Optional<String> declineIfReal(Node node) {
        return node.environment().text(VARIABLE).isPresent()
                ? Optional.empty()
                : Optional.of("it serves only 'muster sim'");
    }

    boolean isAlive() {
        return alive;
    }

    void atExit(Consumer<String> hearsHow) {
        atExit.add(hearsHow);
    }

    void exit(String how) {
        if (alive) {
            alive = false;
            atExit.forEach(hook -> hook.accept(how));
        }
    }

    /** Stops with its host, which tells nobody. */
    void vanish() {
        alive = false;
    }

    Timer at(long dueNs, Runnable task) {
        return world.time.at(dueNs, whileAlive(task));
    }

    Timer afterNs(long delayNs, Runnable task) {
        return at(nowNs() + delayNs, task);
    }

    private Runnable whileAlive(Runnable task) {
        return () -> {
            if (alive) {
                task.run();
            }
        };
    }

    @Override
    public void post(Runnable task) {
        world.time.post(whileAlive(task));
    }

    @Override
    public Timer after(Duration delay, Runnable task) {
        return afterNs(delay.toNanos(), task);
    }

    @Override
    public long nowNs() {
        return world.time.nowNs();
    }

    @Override
    public ProcessName self() {
        return ProcessName.daemon(index);
    }

    @Override
    public String hostName() {
        return host;
    }

    @Override
    public Loop loop() {
        return this;
    }

    @Override
    public <T> T get(Parameter<T> parameter) {
        return settings.get(parameter);
    }

    @Override
    public Environment environment() {
        return new Environment().set(VARIABLE, 1);
    }

    @Override
    public Bytes random(int count) {
        byte[] bytes = new byte[count];
        world.random.nextBytes(bytes);
        return Bytes.wrap(bytes);
    }

    @Override
    public Logger log(String framework) {
        return NOPLogger.NOP_LOGGER;
    }

    @Override
    public <T> T facility(Class<T> type) {
        if (type == ErrorExplainer.class) {
            return type.cast((ErrorExplainer) problem -> {
                throw problem instanceof RuntimeException thrown ? thrown : new IllegalStateException(problem);
            });
        }
        if (type == SimNode.class) {
            return type.cast(this);
        }
        if (!type.isInstance(world.machine)) {
            throw new IllegalArgumentException("a simulated node has no " + type.getName());
        }
        return type.cast(world.machine);
    }
}
