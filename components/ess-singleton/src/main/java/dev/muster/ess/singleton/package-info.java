/** A JVM that no launcher started. */
@NullMarked
package dev.muster.ess.singleton;

import org.jspecify.annotations.NullMarked;
