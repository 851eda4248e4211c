package dev.muster.server.batch;

/**
 * A line of a batch that is to run.
 *
 * @param number what its output is named after: its line, unless lines have moved since an earlier run
 * @param id tells it from the other jobs of the sweep, wherever its line stands; empty if no results are kept
 */
public record BatchJob(BatchFile.JobEntry line, long number, String id) {}
