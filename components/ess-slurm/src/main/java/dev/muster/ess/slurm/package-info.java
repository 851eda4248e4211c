/** A task of a step that plain srun started. */
@NullMarked
package dev.muster.ess.slurm;

import org.jspecify.annotations.NullMarked;
