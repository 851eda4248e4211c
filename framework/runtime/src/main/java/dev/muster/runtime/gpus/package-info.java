/** Which GPUs a node allows, and which of them each rank gets, with the CPUs near them. Start at {@link NodeGpus}. */
@Export(attribute = {"muster=internal", "mandatory:=muster"})
@Version("1.0.0")
@NullMarked
package dev.muster.runtime.gpus;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
