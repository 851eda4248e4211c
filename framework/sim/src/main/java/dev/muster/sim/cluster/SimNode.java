package dev.muster.sim.cluster;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.ProcessName;
import dev.muster.mca.Settings;
import dev.muster.runtime.FacilityTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/** One process on a simulated host: the head or a daemon. Once it has gone, nothing of it runs. */
public final class SimNode implements Node, Loop {
    public final SimCluster cluster;
    public final String host;
    public final int index;

    /** Unlike the index, this differs for a daemon that is started a second time. */
    final int pid;

    /** All processes that its host has had, this one included. */
    public final List<SimNode> hostProcesses;

    public int runningRanks;
    public boolean hasRunRanks;

    /** Whether a frame has come straight from the head. */
    public boolean hasHeardHead;

    /** The process that started it, or null for the head. */
    public @Nullable SimNode launcher;

    @Nullable
    SimTransport transport;

    /** Ends the login that started this daemon, and nothing else. */
    public Runnable dropLogin = () -> {};

    private final Settings settings;
    private final FacilityTable<SimNode>.Facilities facilities;

    /** What the system does for a process that exits, such as closing its connections. */
    private final List<Consumer<String>> atExit = new ArrayList<>();

    private long endedNs = Timeline.NEVER;
    private boolean killed;
    private boolean struck;

    SimNode(SimCluster cluster, String host, int index, int pid, Settings settings, List<SimNode> hostProcesses) {
        this.hostProcesses = hostProcesses;
        this.cluster = cluster;
        this.host = host;
        this.index = index;
        this.pid = pid;
        this.settings = settings;
        facilities = cluster.facilities.openFor(this, type -> {
            throw new IllegalArgumentException("a simulated node has no " + type.getName());
        });
    }

    public boolean isAlive() {
        return endedNs == Timeline.NEVER;
    }

    public long endedNs() {
        return endedNs;
    }

    /** Whether its ranks were ended with it, by its guardian or with its host. */
    public boolean wasKilled() {
        return killed;
    }

    /** Whether a harmful fault has touched this daemon or one of its links, so that it may count as lost. */
    public boolean isStruck() {
        return struck;
    }

    /** The head never counts as lost. */
    public void strike() {
        struck |= pid > 0;
    }

    void atExit(Consumer<String> hearsHow) {
        atExit.add(hearsHow);
    }

    public void exit(String how) {
        if (isAlive()) {
            endedNs = nowNs();
            atExit.forEach(hook -> hook.accept(how));
        }
    }

    /** As by SIGKILL: the system closes its connections, and the guardian ends its ranks. */
    public void kill() {
        if (isAlive()) {
            strike();
            killed = true;
            exit("the daemon was killed");
        }
    }

    /** Stops with its host, which tells nobody. */
    void vanish() {
        killed |= isAlive();
        endedNs = Math.min(endedNs, nowNs());
    }

    /** Both ends notice at once. */
    public void resetConnection(SimNode peer) {
        post(() -> requireNonNull(transport).loseConnection(peer, "the connection was reset"));
        peer.post(() -> requireNonNull(peer.transport).loseConnection(this, "the connection was reset"));
    }

    public <T> T provide(Class<T> type, T facility) {
        facilities.provide(type, facility);
        return facility;
    }

    public Timer at(long dueNs, Runnable task) {
        return cluster.time.at(dueNs, whileAlive(task));
    }

    public Timer afterNs(long delayNs, Runnable task) {
        return at(nowNs() + delayNs, task);
    }

    /** Runs the task after a random time below the limit. */
    public void within(long limitNs, Runnable task) {
        afterNs(cluster.random.nextLong(limitNs), task);
    }

    private Runnable whileAlive(Runnable task) {
        return () -> {
            if (isAlive()) {
                task.run();
            }
        };
    }

    @Override
    public void post(Runnable task) {
        cluster.time.post(whileAlive(task));
    }

    @Override
    public Timer after(Duration delay, Runnable task) {
        return afterNs(delay.toNanos(), task);
    }

    @Override
    public long nowNs() {
        return cluster.time.nowNs();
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
        return new Environment().set(SimComponent.VARIABLE, 1);
    }

    @Override
    public Bytes random(int count) {
        byte[] bytes = new byte[count];
        cluster.random.nextBytes(bytes);
        return Bytes.wrap(bytes);
    }

    @Override
    public Logger log(String framework) {
        return NOPLogger.NOP_LOGGER;
    }

    @Override
    public <T> T facility(Class<T> type) {
        return facilities.get(type);
    }
}
