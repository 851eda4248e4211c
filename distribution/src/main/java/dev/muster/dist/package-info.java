/** Lays out an installation. */
@NullMarked
package dev.muster.dist;

import org.jspecify.annotations.NullMarked;
