# shellcheck shell=bash disable=SC2016,SC2153,SC2154
# Exit statuses.

: >plain
exits 'a job that succeeds' muster run -n 1 true
exits 'a rank that exits with 3' muster run -n 1 sh -c 'exit 3'
exits 'a rank that gets SIGKILL' muster run -n 1 sh -c 'kill -KILL $$'
exits 'a job past its --timeout' muster run -n 1 --timeout 0.2 sleep 600
exits 'a program that cannot be executed' muster run -n 1 ./plain
exits 'a program that is not found' muster run -n 1 ./absent
exits 'an unknown command' muster nonsense
exits 'an unknown option' muster run --nonsense true
exits 'a bad parameter' muster run --mca routed_tree_radix 0 -n 1 true
exits 'a job with too few slots' muster run -H localhost:1 -n 2 true
exits 'a job for an absent DVM' muster run --dvm absent true
exits 'kill of an absent job' muster kill 00000000
exits 'checkpoint of an absent job' muster checkpoint 00000000
exits 'snapshots of an absent folder' muster snapshots absent
exits 'restart from an absent folder' muster restart absent
exits 'doctor on this host' muster doctor
exits 'a job whose reader leaves' bash -o pipefail -c 'muster run -n 1 yes | head -n 1'
for signal in INT TERM HUP; do
  # The rank signals the process that this shell becomes.
  exits "a job that gets SIG$signal" bash -c 'exec muster run -n 1 sh -c "kill -$0 $$; sleep 600"' "$signal"
done
exits 'a job that is killed' muster run -n 1 sh -c 'setsid muster kill "$MUSTER_JOB" >/dev/null 2>&1 & sleep 600'

save='mkdir "$MUSTER_SAVE_DIR/7.tmp"; echo state >"$MUSTER_SAVE_DIR/7.tmp/state"; mv "$MUSTER_SAVE_DIR/7.tmp" "$MUSTER_SAVE_DIR/7"'
exits 'a job that is stopped by checkpoint' muster run -n 1 --snapshot-dir saved sh -c "trap '$save' USR1"'
  setsid muster checkpoint --stop "$MUSTER_JOB" >/dev/null 2>&1 & while :; do sleep 0.1; done'
exits 'snapshots of a good folder' muster snapshots saved
echo damage >>saved/snapshot-0-7/rank-0/state
exits 'snapshots of a damaged folder' muster snapshots saved
