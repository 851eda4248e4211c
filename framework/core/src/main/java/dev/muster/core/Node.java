package dev.muster.core;

import org.osgi.annotation.versioning.ProviderType;
import org.slf4j.Logger;

/** What the runtime hands to a component: all that it may know of its surroundings. */
@ProviderType
public interface Node {
    ProcessName self();

    /** What the machine calls itself. */
    String hostName();

    Loop loop();

    /** The parameter's value, which is the same on every node. */
    <T> T get(Parameter<T> parameter);

    /** A copy of the variables that this process was started with. */
    Environment environment();

    /** Bytes that cannot be guessed. */
    Bytes random(int count);

    /** The log that {@code FRAMEWORK_base_verbose} turns on: info at 1, debug from 2, trace from 10. */
    Logger log(String framework);

    /** Returns a service by its type, or throws. {@code dev.muster.services.Services} has a method for each. */
    <T> T facility(Class<T> type);
}
