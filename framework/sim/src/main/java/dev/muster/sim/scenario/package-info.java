/** What is run: the hosts, the jobs, and what their ranks do. */
@NullMarked
package dev.muster.sim.scenario;

import org.jspecify.annotations.NullMarked;
