# shellcheck shell=bash disable=SC2016,SC2153,SC2154
# A DVM: its actions, its JSON, batches, and a program that submits through the released client jar.

trap 'muster dvm stop --name pinned &>/dev/null || true' EXIT
exits 'dvm start' muster dvm start --name pinned -H localhost:2
muster dvm list --json | fields 'dvm list'
says 'a job in a DVM' muster run --dvm pinned -n 1 sh -c 'echo "rank $MUSTER_RANK"; exit 3'
exits 'a batch' muster run --dvm pinned --batch "$here/programs/jobs.txt" --results results.jsonl
fields results <results.jsonl
read -ra released <<<"$RELEASED_JAVA"
says 'a released client' "${released[@]}" Submitter pinned
exits 'dvm drain' muster dvm drain --name pinned localhost
exits 'dvm add' muster dvm add --name pinned localhost:2
exits 'dvm stop' muster dvm stop --name pinned
