/** The ras-lsf component. */
@NullMarked
package dev.muster.ras.lsf;

import org.jspecify.annotations.NullMarked;
