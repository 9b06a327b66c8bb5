#!/usr/bin/env bash
# Runs fuzz targets under AddressSanitizer: run.sh SECONDS [TARGET...]. Needs nightly Rust and cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")"
seconds=$1
shift
[ $# -gt 0 ] || set -- table mesh query snapshot hull world c_calls

mkdir -p corpus/table corpus/mesh corpus/query
split -l 1 ../tests/cases/cases.jsonl corpus/query/case-
printf 'Boxes\nmin_x;min_y;max_x;max_y\n0;0,5;1;2\n"1";1;3e0;inf\n' > corpus/table/boxes
printf 'x,y,z,r\r\n0,0,0,1.5\r\n1,2,3,4\r\n' > corpus/table/spheres
printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2/1 -1\nf 1 2 3\n' > corpus/table/model
printf 'v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2/1 3 4 5 -1\n' > corpus/mesh/concave
printf 'solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid\n' > corpus/mesh/solid

for target in "$@"; do
    cargo +nightly fuzz run --fuzz-dir . --release --codegen-units 16 "$target" -- \
        -max_total_time="$seconds" -max_len=2048 -timeout=20
done
