/** The PMI-1 wire protocol, which MPICH and its descendants speak. */
@NullMarked
package dev.muster.pmi.pmi1;

import org.jspecify.annotations.NullMarked;
