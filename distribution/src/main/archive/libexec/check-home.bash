# shellcheck shell=bash disable=SC2154 # bin/muster has set muster_home
# Refuses an installation at a path from which Java cannot load.

muster_is_utf8() {
  local LC_ALL=C.UTF-8
  [[ $1 =~ ^.*$ ]]
}

if [[ $muster_home == *:* ]]; then
  muster_name="has a ':' in it"
elif [[ $muster_home/ == *'!/'* ]]; then
  muster_name="has a folder whose name ends in '!'"
elif ! muster_is_utf8 "$muster_home" 2>/dev/null; then
  muster_name='is not UTF-8'
else
  return 0
fi
echo "muster: Java cannot load from a path that $muster_name: move $muster_home" >&2
exit 125
