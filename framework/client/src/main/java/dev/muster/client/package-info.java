/** The library for Java ranks. Start at {@link dev.muster.client.Muster#join}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.client;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
