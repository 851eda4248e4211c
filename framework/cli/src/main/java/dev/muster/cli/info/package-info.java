/** {@code muster info}. */
@NullMarked
package dev.muster.cli.info;

import org.jspecify.annotations.NullMarked;
