/** File work away from the loop ({@link FileTasks}), and copying trees between nodes ({@link TreeTransfers}). */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.files;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
