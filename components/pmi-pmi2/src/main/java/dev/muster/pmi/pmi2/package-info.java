/** The pmi-pmi2 component. */
@NullMarked
package dev.muster.pmi.pmi2;

import org.jspecify.annotations.NullMarked;
