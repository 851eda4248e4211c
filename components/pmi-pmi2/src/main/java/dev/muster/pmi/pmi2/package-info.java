/** The PMI-2 wire protocol, as libpmi2 of Slurm speaks it. */
@NullMarked
package dev.muster.pmi.pmi2;

import org.jspecify.annotations.NullMarked;
