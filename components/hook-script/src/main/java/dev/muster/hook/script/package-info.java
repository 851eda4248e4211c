/** The hook-script component. */
@NullMarked
package dev.muster.hook.script;

import org.jspecify.annotations.NullMarked;
