/** What the launchers that descend from MPICH's {@code mpiexec} have in common. */
@Export
@Version("1.0.0")
@NullMarked
package dev.muster.dialect.mpiexec;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
