/** The ras-sge component. */
@NullMarked
package dev.muster.ras.sge;

import org.jspecify.annotations.NullMarked;
