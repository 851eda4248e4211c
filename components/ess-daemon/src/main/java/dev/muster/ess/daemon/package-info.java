/** A rank that a daemon of Muster started. */
@NullMarked
package dev.muster.ess.daemon;

import org.jspecify.annotations.NullMarked;
