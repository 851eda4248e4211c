/** The stacks-proc component. */
@NullMarked
package dev.muster.stacks.proc;

import org.jspecify.annotations.NullMarked;
