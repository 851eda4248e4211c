# shellcheck shell=bash disable=SC2016,SC2153,SC2154
# The files that users, sites and Maven builds name.

home=$(dirname "$(dirname "$(type -P muster)")")
for file in "$home"/{mpi/bin/*,libexec/make-cache,plugins,etc/mca-params.conf,share/modulefiles/*} \
  "$home"/share/muster/{muster-client.jar,features/*,sites/*} "$home"/lib/dev.muster.*-*.jar; do
  [[ ! -e $file ]] || echo "there is ${file#"$home/"}"
done
for name in mpirun mpiexec; do says "$name" "$home/mpi/bin/$name" -np 1 echo hi; done
python3 "$here/facts.py" packages "$home/share/muster/maven"
