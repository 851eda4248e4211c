/** The stacks-elfutils component. */
@NullMarked
package dev.muster.stacks.elfutils;

import org.jspecify.annotations.NullMarked;
