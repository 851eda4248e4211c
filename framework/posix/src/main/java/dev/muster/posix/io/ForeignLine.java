package dev.muster.posix.io;

/** A line, such as a prompt, that another writer may have left unfinished on the terminal of the standard streams. */
public interface ForeignLine {
    /** Ends it, if that stream leads to a terminal. It is called on the thread that writes the streams. */
    void endBeforeWriteTo(int stream);
}
