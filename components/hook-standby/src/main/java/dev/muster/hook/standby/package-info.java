/** The hook-standby component. */
@NullMarked
package dev.muster.hook.standby;

import org.jspecify.annotations.NullMarked;
