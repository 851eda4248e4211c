/** The JVM's entry point. */
@NullMarked
package dev.muster.boot;

import org.jspecify.annotations.NullMarked;
