/** Finds the libpmix that fits a job's ranks, and loads it with the libraries that it needs. */
@NullMarked
package dev.muster.pmi.pmix.loader;

import org.jspecify.annotations.NullMarked;
