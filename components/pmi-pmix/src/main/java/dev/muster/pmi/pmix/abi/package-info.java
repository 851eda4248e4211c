/** libpmix's functions and C types, as Java sees them. */
@NullMarked
package dev.muster.pmi.pmix.abi;

import org.jspecify.annotations.NullMarked;
