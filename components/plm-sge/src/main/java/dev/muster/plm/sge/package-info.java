/** The plm-sge component. */
@NullMarked
package dev.muster.plm.sge;

import org.jspecify.annotations.NullMarked;
