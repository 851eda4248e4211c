/** The plm-slurm component. */
@NullMarked
package dev.muster.plm.slurm;

import org.jspecify.annotations.NullMarked;
