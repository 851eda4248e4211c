/** Starts Felix, with the built-in bundles behind OSGi Connect. */
@NullMarked
package dev.muster.boot;

import org.jspecify.annotations.NullMarked;
