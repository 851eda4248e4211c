package dev.muster.runtime.history;

import dev.muster.core.Bytes;

/**
 * What {@code --report} asks for.
 *
 * @param umask the caller's, which may not be that of the ranks
 */
public record ReportOptions(Bytes file, int umask) {}
