package dev.muster.client;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.ProcessName;
import dev.muster.mca.FrameworkLogs;
import dev.muster.mca.Settings;
import java.security.SecureRandom;
import org.slf4j.Logger;

/** A Java rank, as components see it. */
final class RankNode implements Node {
    private final ProcessName self;
    private final String hostName;
    private final Loop loop;
    private final Settings settings;
    private final Environment environment;
    private final SecureRandom random = new SecureRandom();
    private final FrameworkLogs logs;

    RankNode(ProcessName self, String hostName, Loop loop, Settings settings, Environment environment) {
        this.self = self;
        this.hostName = hostName;
        this.loop = loop;
        this.settings = settings;
        this.environment = environment;
        this.logs = new FrameworkLogs("muster: [" + hostName + "] rank " + self.rank() + ":", settings);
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
    public Loop loop() {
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
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return Bytes.wrap(bytes);
    }

    @Override
    public Logger log(String framework) {
        return logs.of(framework);
    }

    @Override
    public <T> T facility(Class<T> type) {
        throw new IllegalArgumentException("a Java rank has no " + type.getName());
    }
}
