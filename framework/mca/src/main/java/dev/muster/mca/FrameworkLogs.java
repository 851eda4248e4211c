package dev.muster.mca;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/** The logs of one process, each made when its framework first asks. Any thread may ask. */
public final class FrameworkLogs {
    private final String origin;
    private final Settings settings;
    private final Map<String, Logger> logs = new ConcurrentHashMap<>();

    /** {@code origin} starts each line. */
    public FrameworkLogs(String origin, Settings settings) {
        this.origin = origin;
        this.settings = settings;
    }

    public Logger of(String framework) {
        return logs.computeIfAbsent(framework, name -> {
            int verbosity = settings.get(Framework.verbosity(name));
            return verbosity == 0 ? NOPLogger.NOP_LOGGER : new FrameworkLog(origin, name, verbosity, System.err::print);
        });
    }
}
