/** The options that several commands share, and how they become a job. */
@NullMarked
package dev.muster.cli.options;

import org.jspecify.annotations.NullMarked;
