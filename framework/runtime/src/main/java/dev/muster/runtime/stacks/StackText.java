package dev.muster.runtime.stacks;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes merged stacks as a tree of plain text, with the outermost call first. */
public final class StackText {
    private final JobStacks job;
    private final List<String> lines = new ArrayList<>();
    private int branchesLeft;

    private StackText(JobStacks job, int maxBranches) {
        this.job = job;
        branchesLeft = maxBranches;
    }

    /** Returns the lines of each job, without a last line break. Past {@code maxBranches} of a job, the rest are only counted. */
    public static String of(List<JobStacks> jobs, int maxBranches) {
        return jobs.stream().map(job -> new StackText(job, maxBranches).write()).collect(Collectors.joining("\n\n"));
    }

    private String write() {
        lines.add(job.summary());
        StackTree tree = job.tree();
        if (tree.frames().isEmpty()) {
            branches(tree, "");
        } else {
            branch(tree, "", "  ");
        }
        for (String remark : job.remarks()) {
            lines.addAll(remark.replace("\n", "\n  ").lines().toList());
        }
        // The names come from the ranks' programs, and must not reach a terminal as commands.
        return lines.stream().map(line -> line.replaceAll("\\p{Cc}", "?")).collect(Collectors.joining("\n"));
    }

    private void branch(StackTree tree, String first, String indent) {
        branchesLeft--;
        String motion = JobStacks.describe(tree.ends());
        lines.add(first + job.describe(tree.ranks()) + (motion.isEmpty() ? "" : " [" + motion + "]"));
        tree.lines().forEach(frame -> lines.add(indent + frame));
        branches(tree, indent);
    }

    private void branches(StackTree tree, String indent) {
        List<StackTree> branches = tree.branches();
        for (int i = 0; i < branches.size(); i++) {
            boolean last = i == branches.size() - 1;
            // The last one has the most ranks, and shows what the odd ones differ from.
            if (branchesLeft <= 0 && i < branches.size() - 2) {
                lines.add(indent + "+- and " + (branches.size() - 1 - i) + " more branches");
                i = branches.size() - 2;
            } else {
                branch(branches.get(i), indent + "+- ", indent + (last ? "     " : "|    "));
            }
        }
    }
}
