/** The errmgr framework: what a failure leads to. */
@Export
@Version("1.1.0")
@NullMarked
package dev.muster.errmgr;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
