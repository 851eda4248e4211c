/** The routed-binomial component. */
@NullMarked
package dev.muster.routed.binomial;

import org.jspecify.annotations.NullMarked;
