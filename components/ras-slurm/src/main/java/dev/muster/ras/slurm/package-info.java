/** The ras-slurm component. */
@NullMarked
package dev.muster.ras.slurm;

import org.jspecify.annotations.NullMarked;
