/** libpmix's server, and what each job that it serves asks of the daemon. */
@NullMarked
package dev.muster.pmi.pmix.server;

import org.jspecify.annotations.NullMarked;
