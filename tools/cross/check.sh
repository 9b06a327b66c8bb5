#!/usr/bin/env bash
# Builds the hashes for each platform, runs them, and compares. Arguments choose among the platforms.
set -euo pipefail
cd "$(dirname "$0")/../.."

out="${CARGO_TARGET_DIR:-target}/cross"
platforms=("$@")
[[ $# -gt 0 ]] || platforms=(avx2 sse2 v3 aarch64 wasm)
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER="${CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER:-aarch64-linux-gnu-gcc}"

fail() {
    echo "error: $*" >&2
    exit 1
}

# Sets the target, its flags, the instruction set that must be found, and what runs the program.
describe() {
    target=x86_64-unknown-linux-gnu flags="" tools=() runner=() suffix=""
    case "$1" in
    avx2) expected="AVX2" ;;
    # The same program on a processor without AVX, where it must fall back by itself.
    sse2) expected="SSE2" runner=(qemu-x86_64 -cpu qemu64) ;;
    # Here the compiler may use AVX2 and FMA anywhere.
    v3) expected="AVX2" flags="-C target-cpu=x86-64-v3" ;;
    aarch64)
        expected="NEON" target=aarch64-unknown-linux-gnu
        tools=("$CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER")
        runner=(qemu-aarch64 -L "${QEMU_LD_PREFIX:-/usr/aarch64-linux-gnu}")
        ;;
    wasm)
        expected="WebAssembly SIMD" target=wasm32-unknown-unknown flags="-C target-feature=+simd128"
        runner=(node tools/cross/run-wasm.mjs) suffix=.wasm
        ;;
    *) fail "there is no platform \"$1\": choose from avx2, sse2, v3, aarch64 and wasm" ;;
    esac
}

[[ "$(uname -sm)" == "Linux x86_64" ]] || fail "this check runs on x86-64 Linux"
for platform in "${platforms[@]}"; do
    describe "$platform"
    [[ -d "$(rustc --print target-libdir --target "$target")" ]] || fail "$platform needs: rustup target add $target"
    for tool in "${tools[@]}" "${runner[@]:0:1}"; do
        command -v "$tool" >/dev/null || fail "$platform needs $tool (Debian has qemu-user, gcc-aarch64-linux-gnu and nodejs)"
    done
done

status=0
for platform in "${platforms[@]}"; do
    describe "$platform"
    # Builds for one target with other flags would evict each other.
    build="$out/build"
    [[ "$platform" != v3 ]] || build="$out/build-v3"
    RUSTFLAGS="$flags" cargo build --quiet --locked --release --package collide8-cross --target "$target" --target-dir "$build"
    hashes="$out/$platform.txt"
    "${runner[@]}" "$build/$target/release/hashes$suffix" >"$hashes" || fail "$platform stopped after: $(tail -n 3 "$hashes")"

    found="$(head -n 1 "$hashes")"
    [[ "$found" == "$expected" ]] || fail "$platform ran in $found, not in $expected"
    if diff <(tail -n +2 "$out/${platforms[0]}.txt") <(tail -n +2 "$hashes"); then
        printf '%-8s %-17s %s hashes, together %s\n' "$platform" "$found" "$(tail -n +2 "$hashes" | wc -l)" "$(tail -n +2 "$hashes" | sha256sum | cut -c -16)"
    else
        echo "$platform DIFFERS from ${platforms[0]}"
        status=1
    fi
done
exit "$status"
