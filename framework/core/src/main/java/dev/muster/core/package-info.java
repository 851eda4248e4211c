/** What every framework and component builds on: the loop, parameters, names and bytes. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.core;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
