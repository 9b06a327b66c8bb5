#!/usr/bin/env bash
# Builds and runs the C and C++ programs outside the checkout, with warnings as errors and AddressSanitizer.
#
# With no argument it installs the library first, which needs cargo-c, pkg-config and CMake. Given a static
# library that is built already, it only runs the C programs on that.
set -euo pipefail
library="${1:+$(realpath "$1")}"
root="$(cd "$(dirname "$0")/.." && pwd)"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
flags="-Wall -Wextra -Wpedantic -Werror"
cd "$work"

# Runs the C programs. The arguments are the compiler's, to find the header and the library.
run_c() {
    awk '/^```c$/ { inside = 1; next } inside && /^```/ { exit } inside' "$root/docs/c.md" >first.c
    for source in first.c "$root/crates/capi/examples/game.c" "$root/crates/capi/tests/calls.c"; do
        # shellcheck disable=SC2086
        cc -std=c99 $flags "$source" "$@" -lm -o program
        ./program | tee "$(basename "$source").txt"
    done
    # Its comments say what it prints.
    sed -n 's|.*// prints: ||p' first.c | diff - first.c.txt
}

if [[ -n "$library" ]]; then
    run_c -I "$root/crates/capi/include" "$library" -lpthread -ldl
    exit
fi

prefix="$work/prefix"
cargo cinstall --locked --release --manifest-path "$root/crates/capi/Cargo.toml" --prefix "$prefix" --libdir "$prefix/lib"
flags="$flags -fsanitize=address"

echo "== Through pkg-config"
read -ra found < <(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs collide8)
run_c "${found[@]}" "-Wl,-rpath,$prefix/lib"

echo "== Through CMake"
cp -r "$root/crates/capi/examples" source
cmake -S source -B build -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags" >/dev/null
cmake --build build >/dev/null
build/game
build/threads
