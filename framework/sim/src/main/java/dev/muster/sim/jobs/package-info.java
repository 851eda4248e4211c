/** What surrounds a simulated job: its ranks, its terminal and its snapshot folder. */
@NullMarked
package dev.muster.sim.jobs;

import org.jspecify.annotations.NullMarked;
