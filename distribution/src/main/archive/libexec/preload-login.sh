# shellcheck shell=sh disable=SC2154,SC3067 # the sender sets the variables below, and every shell on Linux has test -O and -k
# What a login runs for --preload-muster. It starts the daemon from an installation or a copy, which it fetches if need be.
# The shell reads it from standard input, on which the sender then only ever answers. It says these lines:
#   size   the answer is the archive's length in bytes
#   send   the answer is the archive
#   busy   the copy is getting on, so the deadline starts again
# The sender leaves out comments and indents, and sets:
#   muster_index, muster_name (the copy's folder), muster_arch, muster_cache (the user's choice, or empty),
#   muster_home, muster_java and muster_build (the installation to look for), and the arguments (its plug-ins)

muster_refuse() {
  printf 'muster: %s\n' "$@" >&2
  exit 125
}

# In a folder such as /tmp, any user of this host could have put something at the head's path.
muster_may_be_planted() {
  muster_word=$1
  while [ "${muster_word%/*}" != "$muster_word" ]; do
    if [ -k "${muster_word%/*}/" ] && [ -e "$muster_word" ]; then
      [ -O "$muster_word" ] && [ ! -L "$muster_word" ] || return 0
    fi
    muster_word=${muster_word%/*}
  done
  return 1
}

muster_is_installed() {
  ! muster_may_be_planted "$muster_home" && ! muster_may_be_planted "$muster_java" || return
  [ -x /bin/bash ] && [ -x "$muster_home/bin/muster" ] && [ -r "$muster_home/lib/classpath" ] || return
  read -r muster_word <"$muster_home/lib/classpath" && [ "$muster_word" = "$muster_build" ] || return
  for muster_word; do
    [ -r "$muster_word" ] || return
  done
  # shellcheck disable=SC2016 # bash expands them
  [ -x "$muster_home/runtime/bin/java" ] || [ -x "$muster_java/bin/java" ] ||
    /bin/bash -pc 'source "$0/libexec/find-java.bash" && muster_find_java java' "$muster_home" 2>/dev/null
}

# Each line of a copy's list of files calls this. Cleaners of temporary folders remove single files.
# shellcheck disable=SC2317,SC2329
muster_file() {
  [ -s "$muster_copy/$3" ] || [ "$2" = 0 ] || muster_whole=
}

muster_is_private() {
  [ -O "$1" ] && { [ "$1" != "$muster_spare" ] || [ ! -L "$1" ]; }
}

muster_has_copy() {
  muster_copy=$1/$muster_name muster_whole=yes muster_listed=''
  muster_is_private "$1" && [ -O "$muster_copy" ] && [ -f "$muster_copy/files" ] || return
  # This keeps it from being pruned.
  { echo >"$muster_copy/used"; } 2>/dev/null
  # shellcheck source=/dev/null
  command . "$muster_copy/files" 2>/dev/null
  [ "$muster_listed" ] && [ "$muster_whole" ] && [ -x "$muster_copy/runtime/bin/java" ]
}

muster_start() {
  [ ! -x /bin/bash ] || exec "$muster_copy/bin/muster" daemon "$muster_copy/runtime" "$muster_index"
  exec "$muster_copy/libexec/preload-start.sh" daemon "$muster_copy/runtime" "$muster_index"
}

# Of the mounts that hold the folder, the last one counts.
muster_forbids_programs() {
  muster_real=$(cd "$1" && pwd -P) muster_options=
  while read -r _ muster_point _ muster_word _; do
    case $muster_real/ in "${muster_point%/}"/*) muster_options=$muster_word ;; esac
  done </proc/self/mounts
  case ,$muster_options, in *,noexec,*) return 0 ;; esac
  return 1
}

muster_lacks_room() {
  muster_free=$(df -Pk "$1" 2>/dev/null | { read -r _ && read -r _ muster_all _ muster_word _ && [ "$muster_all" != 0 ] && echo "$muster_word"; })
  [ "$muster_free" -lt $((muster_size / 1000)) ] 2>/dev/null
}

# Of the nodes that share a folder, one fetches the copy while the others wait. The lock only saves work and room, since
# each node unpacks into a folder of its own. A holder that is taken for dead loses that folder, and so its transfer.
muster_take_lock() {
  muster_seen='' muster_still=0 muster_waited=0
  until mkdir "$muster_lock" 2>/dev/null; do
    ! muster_has_copy "$1" || muster_start
    muster_word=
    { read -r muster_word <"$muster_lock/beat"; } 2>/dev/null
    [ "$muster_word" = "$muster_seen" ] || muster_seen=$muster_word muster_still=0
    muster_still=$((muster_still + 1)) muster_waited=$((muster_waited + 1))
    if [ $muster_still -gt 15 ] || [ $muster_waited -gt 600 ]; then
      [ $muster_still -le 15 ] || rm -rf "$1/$muster_name.part-${muster_seen%%[ /]*}"
      rm -rf "$muster_lock"
      mkdir "$muster_lock" 2>/dev/null && break
      [ -d "$muster_lock" ] || return
      muster_still=0 muster_waited=0
    fi
    echo busy || exit
    sleep 1
  done
  (
    muster_word=0
    while kill -0 $$ && echo "$muster_token $muster_word" >"$muster_lock/beat" && sleep 1; do
      muster_word=$((muster_word + 1))
    done
  ) </dev/null >/dev/null 2>&1 &
  muster_beat=$!
}

muster_clean_up() {
  [ "$muster_beat" ] || return
  # Just after the fork it would still have this shell's trap, and lose a SIGTERM.
  kill -s KILL "$muster_beat" 2>/dev/null
  wait "$muster_beat" 2>/dev/null
  muster_beat=
  rm -rf "$muster_part" "$muster_lock"
}

# Busybox's tar reads on to the end of its input, so head ends that. The second head takes what a failed tar has left.
muster_unpack() {
  umask 077
  unset TAR_OPTIONS
  if [ "$muster_has_head" ]; then
    head -c "$muster_size" | {
      (cd "$muster_part" && tar -xof -)
      muster_word=$?
      head -c "$muster_size" >/dev/null
      exit $muster_word
    }
  else
    cd "$muster_part" && tar -xof -
  fi
}

muster_first_line() {
  muster_why=${muster_why%%"
"*}
}

# Sets muster_why if it fails.
muster_receive() {
  echo send
  if ! muster_why=$(muster_unpack 2>&1); then
    muster_first_line
    [ "$muster_has_head" ] || muster_refuse "cannot unpack the copy of Muster in $1: $muster_why" "$muster_remedy"
    return 1
  fi
  { muster_why=$("$muster_part/libexec/preload-start.sh" install "$1/$muster_name" 2>&1 >&3 </dev/null); } 3>&1 && return
  muster_word=$?
  muster_first_line
  # The copy's own check ends with 125. Anything else means that Java did not run, which no other folder would mend.
  [ $muster_word = 125 ] || [ ! -x "$muster_part/runtime/bin/java" ] ||
    muster_refuse "the Java in the copy of Muster does not run on this host (status $muster_word): $muster_why" \
      "It needs the libraries of the sender's JDK, glibc among them. Else install Muster and Java here, and name them with --prefix."
  return 1
}

# Starts the daemon from this folder, or sets muster_why.
muster_fetch_into() {
  muster_lock=$1/$muster_name.lock muster_part=$1/$muster_name.part-$muster_token
  case $1 in
    *:* | [!/]*) muster_why="Java needs a path that starts with '/' and has no ':'" && return ;;
  esac
  muster_why=$(umask 077 && mkdir -p "$1" 2>&1) || return
  muster_why='it belongs to another user, or is a link' && muster_is_private "$1" || return
  muster_why='programs may not run there (noexec)' && ! muster_forbids_programs "$1" || return
  muster_why=$(umask 077 && mkdir "$muster_part" 2>&1) || return
  rm -rf "$muster_part"
  muster_why='cannot make a folder there' && muster_take_lock "$1" || return
  if ! muster_has_copy "$1"; then
    [ "$muster_size" ] || { echo size && read -r muster_size; } || exit
    if muster_lacks_room "$1"; then
      muster_why="it has $((muster_free / 1024)) MB free, and the copy takes $((muster_size / 1024000 + 1)) MB"
    elif muster_why=$(umask 077 && mkdir "$muster_part" 2>&1) && muster_receive "$1"; then
      muster_why='the copy has gone again'
    fi
  fi
  muster_clean_up
  ! muster_has_copy "$1" || muster_start
}

echo 'muster daemon here'
! muster_is_installed "$@" || exec "$muster_home/bin/muster" daemon "$muster_java" "$muster_index"

{ read -r muster_word </proc/sys/kernel/arch || muster_word=$(uname -m); } 2>/dev/null
[ "${muster_word:-$muster_arch}" = "$muster_arch" ] ||
  muster_refuse "this host is $muster_word, and the copy of Muster would be for $muster_arch" \
    'Install Muster and a JDK 25 for this host, and name the folder with --prefix.'

muster_spare=
if [ "$muster_cache" ]; then
  set -- "$muster_cache"
else
  muster_cache=${XDG_CACHE_HOME:-${HOME-}/.cache}/muster
  ! muster_has_copy "$muster_cache" || muster_start
  while read -r muster_word muster_user _ && [ "$muster_word" != Uid: ]; do :; done </proc/self/status
  muster_spare=${TMPDIR:-/tmp}/cache-of-muster-$muster_user
  set -- "$muster_cache" "$muster_spare"
fi
for muster_folder; do
  ! muster_has_copy "$muster_folder" || muster_start
done

for muster_word in tar mkdir rm sleep; do
  command -v $muster_word >/dev/null ||
    muster_refuse "this host has no $muster_word, which the copy of Muster needs" 'Install it, or install Muster here and name its folder with --prefix.'
done
muster_remedy='If the transfer broke, try again. Else name a folder that has room and lets programs run: --mca plm_base_preload_dir FOLDER.'
muster_has_head=$(command -v head) muster_size='' muster_beat=''
read -r muster_token </proc/sys/kernel/random/uuid
trap muster_clean_up EXIT
trap 'exit 125' HUP INT TERM PIPE
muster_reasons=
for muster_folder; do
  muster_fetch_into "$muster_folder"
  muster_reasons="$muster_reasons${muster_reasons:+; nor }in $muster_folder: $muster_why"
done
muster_refuse "cannot keep a copy of Muster $muster_reasons" "$muster_remedy"
