/** The ras-hosts component. */
@NullMarked
package dev.muster.ras.hosts;

import org.jspecify.annotations.NullMarked;
