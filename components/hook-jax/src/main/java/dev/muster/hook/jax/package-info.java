/** The hook-jax component. */
@NullMarked
package dev.muster.hook.jax;

import org.jspecify.annotations.NullMarked;
