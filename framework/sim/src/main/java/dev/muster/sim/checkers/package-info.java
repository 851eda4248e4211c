/** The rules of a run. They go by what the simulated ranks and hosts have seen, and not by what the runtime says. */
@NullMarked
package dev.muster.sim.checkers;

import org.jspecify.annotations.NullMarked;
