/** The sockets on which ranks speak PMI-1 and PMI-2, up to the line that says which protocol a conversation is in. */
@NullMarked
package dev.muster.runtime.pmisocket;

import org.jspecify.annotations.NullMarked;
