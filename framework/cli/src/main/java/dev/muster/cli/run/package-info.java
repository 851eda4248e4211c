/** {@code muster run}. */
@NullMarked
package dev.muster.cli.run;

import org.jspecify.annotations.NullMarked;
