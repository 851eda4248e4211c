#!/usr/bin/env bash
# Prints what the last rank is given, as "NAME=VALUE" lines: its variables, the launcher's answers about the job, and
# the value of each PMI-1 key among the arguments that the launcher knows.
set -euo pipefail

ask() {
  echo "cmd=$*" >&"$PMI_FD"
  read -r -u "$PMI_FD" reply
}

ask init pmi_version=1 pmi_subversion=1
((PMI_RANK == PMI_SIZE - 1)) || exec >/dev/null
for name in $(compgen -e); do echo "variable $name=${!name//$'\n'/ }"; done
for request in get_maxes get_universe_size get_appnum get_my_kvsname; do
  ask $request
  for field in $reply; do
    [[ $field =~ ^(cmd|rc)= ]] || echo "answer $field"
    [[ $field != kvsname=* ]] || space=$field
  done
done
for key; do
  ask get "$space" "key=$key"
  [[ $reply != *rc=0* ]] || [[ $reply != *value=* ]] || echo "key $key=${reply#*value=}"
done
ask barrier_in
ask finalize
