/** Starts the bundles of an installation in Felix. */
@NullMarked
package dev.muster.installed;

import org.jspecify.annotations.NullMarked;
