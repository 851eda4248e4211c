# shellcheck shell=sh disable=SC2154
# Finds the limits of this process's cgroups, and whether any limit is near enough for fit-limits.sh to look at it.
# Every start comes here, so it reads little and starts no process. A preloaded copy runs it without bash.
# The caller has set muster_home, muster_aot, and the soft limits muster_data, muster_stack, muster_processes and
# muster_address_space as /proc shows them. It passes the words of muster_limit_options to the JVM.

muster_limit_options='' muster_near='' muster_cgroup_limits=''

# Calls the function $1 for each limit of the cgroup $2 and of those above it, with muster_file and muster_value set.
muster_walk_cgroup() {
  muster_folder=${2%/}
  while [ "$muster_folder" != /sys/fs ]; do
    for muster_file in "$muster_folder/pids.max" "$muster_folder/memory.max" "$muster_folder/memory.limit_in_bytes"; do
      # Version 1 shows no limit as a number of 19 digits.
      [ -r "$muster_file" ] && read -r muster_value <"$muster_file" && [ "$muster_value" != max ] &&
        [ ${#muster_value} -lt 19 ] && $1
    done
    muster_folder=${muster_folder%/*}
  done
}

muster_walk_cgroups() {
  [ -r /proc/self/cgroup ] || return 0
  while IFS=: read -r _ muster_name muster_folder; do
    case $muster_name in
      pids | memory) muster_walk_cgroup "$1" "/sys/fs/cgroup/$muster_name$muster_folder" ;;
      '') [ ! -e /sys/fs/cgroup/cgroup.procs ] || muster_walk_cgroup "$1" "/sys/fs/cgroup$muster_folder" ;;
    esac
  done </proc/self/cgroup
}

muster_note_cgroup_limit() {
  muster_cgroup_limits="$muster_cgroup_limits$muster_file
"
  case $muster_file in
    */pids.max) read -r muster_used <"$muster_folder/pids.current" && [ $((muster_value - muster_used)) -lt 64 ] ;;
    *) [ "$muster_value" -lt $((256 << 20)) ] ;;
  esac && muster_near=yes
}

muster_walk_cgroups muster_note_cgroup_limit
export MUSTER_CALLERS_CGROUP_LIMITS="$muster_cgroup_limits"

# The user's threads need no counting where those of the whole machine leave room.
if [ "$muster_processes" != unlimited ]; then
  IFS=' /' read -r _ _ _ _ muster_all_threads _ </proc/loadavg
  [ $((muster_processes - muster_all_threads)) -ge 64 ] || muster_near=yes
fi
if [ "$muster_near$muster_data$muster_address_space" != unlimitedunlimited ]; then
  # shellcheck source-path=SCRIPTDIR source=fit-limits.sh
  . "$muster_home/libexec/fit-limits.sh"
fi
