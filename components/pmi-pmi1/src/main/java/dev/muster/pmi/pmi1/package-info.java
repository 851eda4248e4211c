/** The pmi-pmi1 component. */
@NullMarked
package dev.muster.pmi.pmi1;

import org.jspecify.annotations.NullMarked;
