/** The rmaps-rankfile component. */
@NullMarked
package dev.muster.rmaps.rankfile;

import org.jspecify.annotations.NullMarked;
