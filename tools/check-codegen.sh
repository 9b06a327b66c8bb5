#!/usr/bin/env bash
# Checks what depends on the build profile: the stack that calls need, in release and unoptimised, and
# that the release build's AVX2 kernels are inlined whole. The latter needs `objdump`.
set -euo pipefail
cd "$(dirname "$0")/.."
target="${CARGO_TARGET_DIR:-target}"

CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo test --locked --package collide8-stack --target-dir "$target/unoptimised"
cargo test --locked --release --package collide8-stack

[[ "$(uname -sm)" == "Linux x86_64" ]] || exit 0
command -v objdump >/dev/null || { apt-get update -qq && apt-get install -qq binutils; }
# An intrinsic is left as a function only if code that was compiled without AVX2 calls it. The
# libraries hold every kernel, where a program would hold only those that it uses.
cargo test --locked --release --package collide8-stack --no-run --message-format json |
    grep -oE '[^"]*/libcollide8(_batch)?-[0-9a-f]*\.rlib' | xargs objdump -drC 2>/dev/null | awk '
    /^[0-9a-f]+ <.*>:$/ { name = $0; kernels += (name ~ /call_in_avx2/) }
    /R_X86_64.*core_arch.*_mm/ { print "calls an intrinsic:", name; faults++ }
    /\tv(p?)maskmov/ { print "has a masked load or store:", name; faults++ }
    END {
        print kernels + 0, "AVX2 kernels,", faults + 0, "faults"
        exit !(kernels > 100 && faults == 0)
    }'
