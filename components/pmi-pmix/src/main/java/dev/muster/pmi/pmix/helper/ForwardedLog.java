package dev.muster.pmi.pmix.helper;

import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Writes to the daemon's log from its helper. */
final class ForwardedLog extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1L;

    private final transient DaemonSide daemon;
    private final int verbosity;

    ForwardedLog(DaemonSide daemon, int verbosity) {
        this.daemon = daemon;
        this.verbosity = verbosity;
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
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
        daemon.log(MessageFormatter.basicArrayFormat(pattern, arguments) + (cause == null ? "" : ": " + cause));
    }
}
