/** The plm-lsf component. */
@NullMarked
package dev.muster.plm.lsf;

import org.jspecify.annotations.NullMarked;
