/** The stacks-jvm component. */
@NullMarked
package dev.muster.stacks.jvm;

import org.jspecify.annotations.NullMarked;
