/** Finds and loads a Java rank's components, third parties' bundles among them, with no OSGi framework. */
@NullMarked
package dev.muster.client.plugins;

import org.jspecify.annotations.NullMarked;
