package dev.muster.itests.support;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/** Test classes run side by side. A test that would starve the others, or cannot bear them, runs after them all. */
@Tag("alone")
@Retention(RetentionPolicy.RUNTIME)
public @interface Alone {}
