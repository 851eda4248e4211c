/** Simulated hosts and their processes, logins and network, in virtual time. */
@NullMarked
package dev.muster.sim.cluster;

import org.jspecify.annotations.NullMarked;
