/** The odls-spawn component. */
@NullMarked
package dev.muster.odls.spawn;

import org.jspecify.annotations.NullMarked;
