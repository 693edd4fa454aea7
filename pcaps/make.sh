#!/bin/sh
# Makes the simulated recordings again. Usage: pcaps/make.sh [FOLDER]
# ACSCOPE names the program, if it is not build/acscope.
set -eu

here=$(dirname "$0")
folder=${1:-$here}
acscope=${ACSCOPE:-$here/../build/acscope}

record() {
    name=$1
    shift
    "$acscope" simulate --instant --force --record "$folder/$name.pcap" "$@"
}

record w-plus-d --scenario w-plus-d
record w-plus-d-undeclared --scenario w-plus-d --fault undeclared-sidestep
record jump --scenario jump
record jump-drift --scenario jump --fault airborne-drift
record lossy --scenario tour --loss 10 --delay 40 --jitter 10
