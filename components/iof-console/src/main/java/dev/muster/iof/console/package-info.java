/** The iof-console component. */
@NullMarked
package dev.muster.iof.console;

import org.jspecify.annotations.NullMarked;
