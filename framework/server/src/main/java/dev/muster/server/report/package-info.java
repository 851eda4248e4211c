/** The file of {@code --report}. */
@NullMarked
package dev.muster.server.report;

import org.jspecify.annotations.NullMarked;
