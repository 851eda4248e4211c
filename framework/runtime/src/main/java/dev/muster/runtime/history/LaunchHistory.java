package dev.muster.runtime.history;

import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import java.util.Map;
import java.util.OptionalLong;

/**
 * One launch, as the head has heard of it. Its own times count from when the job was submitted.
 *
 * @param jobNumber 1, and spawned jobs count on from 2
 * @param cause the failure that led to it; empty for a job's first launch
 * @param snapshot the one that its ranks go on from
 * @param accounts by rank, for those that a daemon has told of
 * @param lostMs by rank, when its daemon was lost
 */
public record LaunchHistory(
        int jobNumber,
        int epoch,
        String command,
        Namespace namespace,
        Ranges ranks,
        long startMs,
        String cause,
        OptionalLong snapshot,
        Map<Integer, RankAccount> accounts,
        Map<Integer, Long> lostMs) {}
