/** The ras-pbs component. */
@NullMarked
package dev.muster.ras.pbs;

import org.jspecify.annotations.NullMarked;
