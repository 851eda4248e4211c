/** The rmaps-seq component. */
@NullMarked
package dev.muster.rmaps.seq;

import org.jspecify.annotations.NullMarked;
