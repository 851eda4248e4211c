/** A rank that learns everything from variables. */
@NullMarked
package dev.muster.ess.env;

import org.jspecify.annotations.NullMarked;
