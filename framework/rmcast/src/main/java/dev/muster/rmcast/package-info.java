/** The rmcast framework: channels to many receivers. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.rmcast;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
