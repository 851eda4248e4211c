/** The command line of PyTorch's torchrun. */
@NullMarked
package dev.muster.dialect.torchrun;

import org.jspecify.annotations.NullMarked;
