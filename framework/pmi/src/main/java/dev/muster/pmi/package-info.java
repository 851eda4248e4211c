/** The pmi framework: how a rank talks to its daemon. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.pmi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
