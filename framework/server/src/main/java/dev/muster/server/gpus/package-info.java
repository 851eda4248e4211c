/** What the drivers of a real node say of its GPUs. */
@NullMarked
package dev.muster.server.gpus;

import org.jspecify.annotations.NullMarked;
