package dev.muster.runtime;

/** A node's facility for putting into words what a job's code has thrown. */
public interface ErrorExplainer {
    /** Returns the problem, with a remedy on its last line. */
    String explain(Throwable problem);
}
