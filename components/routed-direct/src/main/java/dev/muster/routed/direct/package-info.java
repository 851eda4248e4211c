/** The routed-direct component. */
@NullMarked
package dev.muster.routed.direct;

import org.jspecify.annotations.NullMarked;
