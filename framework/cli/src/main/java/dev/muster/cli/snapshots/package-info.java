/** {@code muster snapshots}. */
@NullMarked
package dev.muster.cli.snapshots;

import org.jspecify.annotations.NullMarked;
