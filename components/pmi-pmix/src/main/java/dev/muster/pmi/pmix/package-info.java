/** PMIx, which Open MPI speaks, served by the libpmix of the system. */
@NullMarked
package dev.muster.pmi.pmix;

import org.jspecify.annotations.NullMarked;
