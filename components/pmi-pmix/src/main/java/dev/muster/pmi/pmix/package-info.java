/** The pmi-pmix component. */
@NullMarked
package dev.muster.pmi.pmix;

import org.jspecify.annotations.NullMarked;
