package dev.muster.testkit;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.ProcessName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/** A node whose surroundings the test sets. Its randomness is seeded by its index. */
public final class TestNode implements Node {
    private final int index;
    private final Loop loop;
    private final Random random;
    private final Map<String, String> parameters = new HashMap<>();
    private final Environment environment;
    private final List<Object> facilities = new ArrayList<>();

    /** Daemon 0 is on the host "head", and the others on "node1", "node2" and so on. */
    public TestNode(int index, Loop loop) {
        this(index, loop, new Environment());
    }

    TestNode(int index, Loop loop, Environment environment) {
        this.environment = environment;
        this.index = index;
        this.loop = loop;
        this.random = new Random(index);
    }

    public TestNode withParameter(String name, String value) {
        parameters.put(name, value);
        return this;
    }

    public TestNode withVariable(String name, String value) {
        environment.set(name, value);
        return this;
    }

    /** Gives the node a service, in place of any of that type which it had. */
    public TestNode withFacility(Object facility) {
        facilities.addFirst(facility);
        return this;
    }

    @Override
    public ProcessName self() {
        return ProcessName.daemon(index);
    }

    @Override
    public String hostName() {
        return index == 0 ? "head" : "node" + index;
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public <T> T get(Parameter<T> parameter) {
        return parameter.parse(parameters.getOrDefault(parameter.name(), parameter.defaultText()), "the test");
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
        return NOPLogger.NOP_LOGGER;
    }

    @Override
    public <T> T facility(Class<T> type) {
        return facilities.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("this test's node has no " + type.getName()));
    }
}
