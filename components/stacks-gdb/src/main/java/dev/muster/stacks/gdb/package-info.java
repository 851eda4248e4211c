/** The stacks-gdb component. */
@NullMarked
package dev.muster.stacks.gdb;

import org.jspecify.annotations.NullMarked;
