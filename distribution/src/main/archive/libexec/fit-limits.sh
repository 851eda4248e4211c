# shellcheck shell=sh disable=SC2154,SC3045,SC3067 # every sh on Linux has ulimit -s and test -O
# Fits the JVM into limits on memory, and refuses those under which it would crash before Muster could say why.
# It starts no process, since there may be no room for one. Only find-limits.sh sources it.

# What the JVM and libpmix take beside the heap.
muster_address_space_mb=512 muster_data_mb=80
muster_least_heap_mb=32 muster_least_threads=12
# The classes of an AOT cache stay in its file, so the kernel can drop them.
[ -e "$muster_aot" ] && muster_least_memory_mb=32 || muster_least_memory_mb=64

muster_refuse() {
  printf 'muster: %s\n' "$@" >&2
  exit 125
}

# Takes a limit on threads, how many count against it, and the words for both.
muster_check_threads() {
  [ $(($1 - $2)) -ge $muster_least_threads ] || muster_refuse \
    "there is no room for Muster's threads: $3 is $1, and $2 are in use" \
    "Raise the limit, or end other processes. Muster needs about 30, and each rank at least one."
}

muster_check_user_threads() {
  [ "$muster_processes" != unlimited ] && [ $((muster_processes - muster_all_threads)) -lt $muster_least_threads ] || return 0
  muster_outer=0 muster_used=0
  [ ! -r /proc/self/uid_map ] || read -r _ muster_outer _ </proc/self/uid_map
  # The limit does not hold for the machine's root, who owns this folder.
  [ -O /proc/sys ] && [ "$muster_outer" = 0 ] && return 0
  for muster_folder in /proc/[0-9]*; do
    [ -O "$muster_folder" ] && set -- "$muster_folder"/task/* && muster_used=$((muster_used + $#))
  done
  muster_check_threads "$muster_processes" $muster_used 'the limit on your processes and threads (ulimit -u)'
}

# Succeeds if the cgroup in muster_folder may go beyond its memory into swap space.
muster_may_swap() {
  [ -r /proc/swaps ] && { read -r _ && read -r _; } </proc/swaps || return 1
  for muster_name in "$muster_folder/memory.swap.max" "$muster_folder/memory.memsw.limit_in_bytes"; do
    [ -r "$muster_name" ] && read -r muster_used <"$muster_name" && [ "$muster_used" != max ] &&
      [ $((muster_used >> 20)) -lt "$muster_least_memory_mb" ] && return 1
  done
  return 0
}

muster_check_cgroup_limit() {
  if [ "${muster_file##*/}" = pids.max ]; then
    read -r muster_used <"$muster_folder/pids.current"
    muster_check_threads "$muster_value" "$muster_used" "the cgroup's limit on processes and threads ($muster_file)"
  elif [ $((muster_value >> 20)) -lt "$muster_least_memory_mb" ] && ! muster_may_swap; then
    muster_refuse "Muster needs $muster_least_memory_mb MB of memory, and the cgroup's limit ($muster_file) is $((muster_value >> 20)) MB" \
      "Ask the scheduler or the container for more memory."
  fi
}

# Takes a limit in bytes, what counts against it beside the heap in MB, its name, and its option of ulimit.
muster_fit_heap() {
  [ "$1" != unlimited ] || return 0
  muster_value=$((($1 >> 20) - $2 - muster_least_heap_mb))
  [ $muster_value -ge 0 ] || muster_refuse \
    "Muster needs $(($2 + muster_least_heap_mb)) MB of $3, and the limit (ulimit $4) is $(($1 >> 20)) MB" \
    "Raise it to $((($2 + muster_least_heap_mb) << 10)), or set it for the ranks alone, in a script that starts the program."
  # The other half is for threads, buffers and libpmix, which grow with the job as the heap does.
  muster_value=$((muster_least_heap_mb + muster_value / 2))
  [ "${muster_heap_mb:-$muster_value}" -lt $muster_value ] || muster_heap_mb=$muster_value
}

muster_heap_mb=
muster_check_user_threads
muster_walk_cgroups muster_check_cgroup_limit
muster_fit_heap "$muster_address_space" $muster_address_space_mb 'address space' -v
muster_fit_heap "$muster_data" $muster_data_mb 'data memory' -d
if [ "$muster_heap_mb" ]; then
  # By default the heap reserves a quarter of the machine's memory, and malloc 64 MB for each thread.
  muster_limit_options=-XX:ErgoHeapSizeLimit=${muster_heap_mb}m
  export MALLOC_ARENA_MAX=1
  if [ "${1-}" = sim ] && [ $muster_heap_mb -lt 7168 ]; then
    muster_limit_options="-Xmx${muster_heap_mb}m -Xms$((muster_heap_mb / 2))m -Xmn$((muster_heap_mb / 8))m -XX:ParallelGCThreads=4"
  fi
  # Each thread of a C library reserves as much as this limit allows.
  if [ "$muster_stack" != unlimited ] && [ "$muster_stack" -gt $((8 << 20)) ]; then
    export MUSTER_CALLERS_STACK="$muster_stack"
    ulimit -Ss 8192
  fi
fi
# Should the JVM run out all the same, its report would tell no more than its message does.
[ "${MUSTER_DEBUG+set}" ] || muster_limit_options="$muster_limit_options -XX:ErrorFile=/dev/null"
