/** The stacks-pyspy component. */
@NullMarked
package dev.muster.stacks.pyspy;

import org.jspecify.annotations.NullMarked;
