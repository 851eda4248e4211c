# shellcheck shell=bash disable=SC2016,SC2153,SC2154
# The fields of all JSON. dvm.sh has those of a DVM.

muster info --json | fields info
muster map --json -n 1 --bind-to hwthread | fields map
muster run -n 1 sh -c 'muster ps --json "$MUSTER_JOB"' | fields ps | grep -vE '\.(recent|waitsFor) is text' # only at times
muster run --mca iof json -n 1 --max-restarts 1 --snapshot-dir saved sh -c 'echo text; printf "\377\n"; cd "$MUSTER_SAVE_DIR"
  test "$MUSTER_EPOCH" = 1 || { mkdir 1.tmp; echo state >1.tmp/state; mv 1.tmp 1; exit 3; }' | fields 'iof json'
muster snapshots --json saved | fields snapshots
echo damage >>saved/snapshot-0-1/rank-0/state
{ muster snapshots --json saved || true; } | fields snapshots
muster sim --nodes 2 --default --json | fields sim
muster sim --seed 1 --json | fields 'sim --seed'

# A rank that spawns by PMI-1, as MPI_Comm_spawn does.
muster run --mca iof json -H localhost:2 -n 1 bash -c '
  ask() { printf "%s\n" "$@" >&"$PMI_FD"; read -r -u "$PMI_FD"; }
  ask "cmd=init pmi_version=1 pmi_subversion=1"
  ask mcmd=spawn nprocs=1 execname=/bin/echo totspawns=1 spawnssofar=1 argcnt=0 preput_num=0 info_num=0 endcmd
  ask cmd=finalize' | fields 'iof json' | grep -F .spawned
