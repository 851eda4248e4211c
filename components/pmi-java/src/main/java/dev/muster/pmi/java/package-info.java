/** The daemon's side of a Java rank's start-up. */
@NullMarked
package dev.muster.pmi.java;

import org.jspecify.annotations.NullMarked;
