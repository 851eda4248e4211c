/** Checks on ranks that run in Apptainer, for the options with which a job would succeed and be wrong. */
@NullMarked
package dev.muster.runtime.containers;

import org.jspecify.annotations.NullMarked;
