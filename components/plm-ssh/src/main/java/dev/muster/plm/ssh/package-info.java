/** The plm-ssh component. */
@NullMarked
package dev.muster.plm.ssh;

import org.jspecify.annotations.NullMarked;
