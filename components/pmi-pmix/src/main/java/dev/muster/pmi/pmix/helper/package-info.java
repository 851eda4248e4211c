/** The process in which libpmix runs apart from its daemon, and the calls between the two. */
@NullMarked
package dev.muster.pmi.pmix.helper;

import org.jspecify.annotations.NullMarked;
