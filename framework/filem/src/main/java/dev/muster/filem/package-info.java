/** The filem framework: how preloaded files reach the nodes. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.filem;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
