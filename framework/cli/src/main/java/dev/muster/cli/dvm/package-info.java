/** {@code muster dvm}. */
@NullMarked
package dev.muster.cli.dvm;

import org.jspecify.annotations.NullMarked;
