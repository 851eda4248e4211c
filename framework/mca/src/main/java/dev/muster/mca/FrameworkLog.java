package dev.muster.mca;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** A framework's log, on standard error. The head prints those of all daemons. */
public final class FrameworkLog extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1L;

    private final String prefix;
    private final int verbosity;

    private final transient Consumer<String> printer;

    public FrameworkLog(String origin, String framework, int verbosity, Consumer<String> printer) {
        this.printer = printer;
        this.name = framework;
        this.prefix = origin + " " + framework + ": ";
        this.verbosity = verbosity;
    }

    @Override
    public boolean isTraceEnabled() {
        return verbosity >= 10;
    }

    @Override
    public boolean isDebugEnabled() {
        return verbosity >= 2;
    }

    @Override
    public boolean isInfoEnabled() {
        return true;
    }

    @Override
    public boolean isWarnEnabled() {
        return true;
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable cause) {
        String message = MessageFormatter.basicArrayFormat(pattern, arguments) + (cause == null ? "" : ": " + cause);
        printer.accept(prefix + message.replace("\n", "\n" + prefix) + "\n");
    }
}
