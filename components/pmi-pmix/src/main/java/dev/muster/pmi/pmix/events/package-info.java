/** PMIx events: those that ranks send each other, and those by which they are told of lost ranks. */
@NullMarked
package dev.muster.pmi.pmix.events;

import org.jspecify.annotations.NullMarked;
