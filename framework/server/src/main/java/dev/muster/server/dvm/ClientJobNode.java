package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.ProcessName;
import dev.muster.mca.Framework;
import dev.muster.mca.FrameworkLog;
import dev.muster.mca.Settings;
import dev.muster.plm.Plm;
import dev.muster.posix.io.MaskedFiles;
import dev.muster.services.UserFiles;
import java.util.OptionalInt;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/** A DVM's head as one job's components see it: with the job's parameters, and its client's log and umask. */
record ClientJobNode(Node head, Loop loop, Settings settings, ClientTerminal terminal) implements Node {
    @Override
    public ProcessName self() {
        return head.self();
    }

    @Override
    public String hostName() {
        return head.hostName();
    }

    @Override
    public <T> T get(Parameter<T> parameter) {
        return settings.get(parameter);
    }

    @Override
    public Environment environment() {
        return head.environment();
    }

    @Override
    public Bytes random(int count) {
        return head.random(count);
    }

    @Override
    public Logger log(String framework) {
        int verbosity = get(Framework.verbosity(framework));
        return verbosity == 0
                ? NOPLogger.NOP_LOGGER
                : new FrameworkLog(Plm.LOG_PREFIX + hostName() + "]", framework, verbosity, this::print);
    }

    private void print(String lines) {
        loop.post(() -> terminal.log(lines));
    }

    @Override
    public <T> T facility(Class<T> type) {
        return type == UserFiles.class
                ? type.cast(new MaskedFiles(OptionalInt.of(terminal.umask())))
                : head.facility(type);
    }
}
