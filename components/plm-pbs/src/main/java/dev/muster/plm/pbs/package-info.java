/** The plm-pbs component. */
@NullMarked
package dev.muster.plm.pbs;

import org.jspecify.annotations.NullMarked;
