package dev.muster.runtime;

/** A node's facility for putting into words what a job's code has thrown. */
public interface ErrorExplainer {
    /** Returns the problem, with a remedy on its last line. It names any plug-in that has thrown or refused. */
    String explain(Throwable problem);
}
