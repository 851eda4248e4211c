/** The hook-torch component. */
@NullMarked
package dev.muster.hook.torch;

import org.jspecify.annotations.NullMarked;
