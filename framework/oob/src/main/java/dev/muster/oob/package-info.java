/** The oob framework: how bytes reach a peer. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.oob;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
