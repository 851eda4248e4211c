# shellcheck shell=bash disable=SC2016,SC2153,SC2154
# The variables that ranks get, and those that Muster reads.

# Values that differ from run to run are left out.
muster run -H localhost:3 --snapshot-dir snapshots --mca pml ob1 -x GIVEN=x -genv ALL all -n 2 true : -n 1 -env OWN own env |
  sed -nE '/^(MUSTER_|OMPI_|PMI|MPIR_|GIVEN=|ALL=|OWN=)/!d
    s/^(MUSTER_(JOB|MARK|JAVA_SOCKET|SAVE_DIR)|PMIX_(SERVER_URI[0-9]+|NAMESPACE|HOSTNAME)|.*_backing_directory)=.+/\1/
    /^(OMPI_MCA_mpi_yield_when_idle|MUSTER_DVM_DIR)=/d
    s/^/rank 2 of 3 gets /p'
echo data >sent
says 'MUSTER_PRELOAD_DIR holds' muster run -n 1 --preload-files sent sh -c 'cat "$MUSTER_PRELOAD_DIR/sent"'
says 'MUSTER_EPOCH over a restart' muster run -n 1 --max-restarts 1 sh -c 'echo "$MUSTER_EPOCH"; test "$MUSTER_EPOCH" = 1'

mkdir -p config/muster home/.config/muster plugins temporary
echo 'routed_tree_radix = 5' | tee config/muster/mca-params.conf >home/.config/muster/mca-params.conf
for variable in MUSTER_MCA_routed_tree_radix=5 "XDG_CONFIG_HOME=$PWD/config" "HOME=$PWD/home"; do
  mentions "${variable%%=*} sets a parameter" 'routed_tree_radix = 5 ' env "$variable" muster info routed
done
echo 'no jar' >plugins/broken.jar
mentions 'MUSTER_PLUGIN_PATH is searched' broken.jar env "MUSTER_PLUGIN_PATH=$PWD/plugins" muster info
mentions 'TMPDIR holds the folders of a job' muster- env "TMPDIR=$PWD/temporary" muster run -n 1 ls temporary
mkdir -m 777 open
mentions 'MUSTER_DVM_DIR is the folder of DVMs' "$PWD/open" env "MUSTER_DVM_DIR=$PWD/open" muster run --dvm absent true

# No host is contacted, since the slots are stated.
allocated() { mentions "$1 gives the hosts" '"given7"' env "${@:2}" muster map --json --mca ras_base_lookup_timeout 0; }
echo given7 >pbs
echo 'given7 1 queue UNDEFINED' >sge
allocated SLURM_JOB_NODELIST SLURM_JOB_ID=1 SLURM_JOB_NODELIST=given7 SLURM_TASKS_PER_NODE=1 SLURM_JOB_CPUS_PER_NODE=1
allocated PBS_NODEFILE "PBS_NODEFILE=$PWD/pbs"
allocated PE_HOSTFILE "PE_HOSTFILE=$PWD/sge"
allocated LSB_MCPU_HOSTS 'LSB_MCPU_HOSTS=given7 1'

# A Java rank without a daemon refuses a bad value by its variable's name, before it opens a port.
read -ra java <<<"$JAVA"
described=(MUSTER_ESS_JOB=job MUSTER_ESS_SIZE=1 MUSTER_ESS_NODES=localhost MUSTER_ESS_PPN=1 MUSTER_ESS_PORTS=20000)
secret=MUSTER_ESS_SECRET=0123456789abcdef
refuses() { mentions "a Java rank reads ${1%%=*}" "${1%%=*}" env "${described[@]}" "${@:2}" "$1" "${java[@]}" Greeting; }
for variable in MUSTER_ESS_{JOB=,SIZE=x,NODES=[,PPN=x,PORTS=x,MAP_BY=x,RANK=x,SECRET=short}; do
  refuses "$variable" "$secret" MUSTER_ESS_RANK=0
done
refuses MUSTER_ESS_SECRET_FILE=absent MUSTER_ESS_RANK=0
refuses JOB_COMPLETION_INDEX=x "$secret"
refuses ALPS_APP_PE=x "$secret"
refuses MUSTER_ESS_FIRST_RANK=x "$secret" ALPS_APP_PE=0
says 'MUSTER_MCA_ess=singleton' env MUSTER_MCA_ess=singleton MUSTER_ESS_RANK=x "${java[@]}" Greeting
