/** How the nodes of a launch agree on something. The runtime runs an agreement, and a rendezvous is one. */
@Export(attribute = {"muster=internal", "mandatory:=muster"})
@Version("1.0.0")
@NullMarked
package dev.muster.hook.shared;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
