/** Work on files away from the loop, and the two ends of a file-tree transfer. Preloading and snapshots share them. */
@Export(attribute = {"muster=internal", "mandatory:=muster"})
@Version("1.0.0")
@NullMarked
package dev.muster.files;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
