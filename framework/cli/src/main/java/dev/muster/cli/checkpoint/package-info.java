/** {@code muster checkpoint}. */
@NullMarked
package dev.muster.cli.checkpoint;

import org.jspecify.annotations.NullMarked;
