# shellcheck shell=bash
# Finds Java 25 without running it. Every name here starts with muster_, since a
# variable that the caller has exported would reach the ranks changed.

# Succeeds if folder $1 has the tool $2 and a version that the pattern $3 matches.
muster_try_java() {
  local muster_key muster_value muster_major='' muster_build=''
  [[ -x $1/bin/$2 && -r $1/release ]] || return 1
  while IFS='=' read -r muster_key muster_value; do
    case $muster_key in
      JAVA_VERSION) muster_value=${muster_value#\"} && muster_major=${muster_value%%[!0-9]*} ;;
      IMPLEMENTOR | JAVA_RUNTIME_VERSION | OS_ARCH) muster_build+=${muster_value//[!A-Za-z0-9.]/}- ;;
    esac
  done <"$1/release"
  # shellcheck disable=SC2053 # $3 is a pattern
  [[ $muster_major == $3 ]] || return 1
  # shellcheck disable=SC2034 # for the caller
  muster_java_home=$1 muster_java_build=$muster_build muster_java_major=$muster_major
}

# Sets muster_java_home, muster_java_build and muster_java_major, or exits. $1 is the tool that is needed, and $2 a folder to try first.
muster_find_java() {
  local muster_version muster_folder
  for muster_version in 25 '@(2[6-9]|[3-9][0-9])'; do
    for muster_folder in "${2-}" "${JAVA_HOME-}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/jdk* \
      "${HOME-}"/.sdkman/candidates/java/* "${HOME-}"/.jdks/*; do
      muster_try_java "$muster_folder" "$1" "$muster_version" && return
    done
    if muster_folder=$(type -P "$1"); then
      muster_folder=$(command -p readlink -f "$muster_folder")
      muster_try_java "${muster_folder%/bin/*}" "$1" "$muster_version" && return
    fi
  done
  echo "muster: there is no JDK 25 on $HOSTNAME: install one (openjdk-25-jdk, temurin-25-jdk), or set JAVA_HOME to it" >&2
  [[ -z ${2-} ]] || echo 'muster: Or send one with --preload-muster, or name an installation that has a runtime with --prefix.' >&2
  exit 125
}
