/** The rmaps-ppr component. */
@NullMarked
package dev.muster.rmaps.ppr;

import org.jspecify.annotations.NullMarked;
