/** The port to which ranks connect, which leads to libpmix once that runs. */
@NullMarked
package dev.muster.pmi.pmix.relay;

import org.jspecify.annotations.NullMarked;
