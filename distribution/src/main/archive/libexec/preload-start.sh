#!/bin/sh
# Starts Java in a copy that --preload-muster has sent, on a host that may have no bash for bin/muster.
#   daemon ARGUMENT..., pmix-helper ARGUMENT...   as with bin/muster
#   install FOLDER                                checks this copy, and moves it there
# shellcheck disable=SC2034 # java-command.sh uses them
muster_home=${0%/libexec/*}

# These are the ranks' business, so the JVM gets them under another name.
for muster_name in JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS JDK_AOT_VM_OPTIONS _JAVA_LAUNCHER_DEBUG \
  _JAVA_SR_SIGNUM LC_ALL MALLOC_ARENA_MAX GLIBC_TUNABLES; do
  eval "[ -z \"\${$muster_name+set}\" ] || export MUSTER_HIDDEN_$muster_name=\"\$$muster_name\""
  unset $muster_name
done

# The AOT cache knows its jar as /proc/self/fd/199, which a POSIX shell cannot open. The JVM takes that name in any folder.
muster_joined=$muster_home/lib/cache/199
case $1 in
  daemon) set -- dev.muster.boot.Main "$@" ;;
  pmix-helper) set -- -XX:+SuppressFatalErrorMessage -XX:-CreateCoredumpOnCrash dev.muster.pmi.pmix.HelperMain "$@" ;;
  install) set -- -Xmx32m -XX:+SuppressFatalErrorMessage dev.muster.server.preload.CopyInstaller "$muster_home" "$2" ;;
esac
while read -r _ muster_name muster_third muster_fourth _; do
  case $muster_name in
    data) muster_data=$muster_fourth ;;
    stack) muster_stack=$muster_fourth ;;
    processes) muster_processes=$muster_third ;;
    address) muster_address_space=$muster_fourth ;;
  esac
done </proc/self/limits
for muster_aot in "$muster_home"/lib/cache/*.aot; do :; done
# shellcheck source-path=SCRIPTDIR source=find-limits.sh
. "$muster_home/libexec/find-limits.sh"
# shellcheck disable=SC2086 # plain words
set -- $muster_limit_options "-Dmuster.launcher=$0" "$@"
export LC_ALL=C.UTF-8 _JAVA_SR_SIGNUM=62
# The sender has written there what its bin/muster runs for a daemon.
# shellcheck source=/dev/null
. "$muster_home/lib/java-command.sh"
