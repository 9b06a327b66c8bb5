#!/usr/bin/env bash
# Builds three small programs on collide8 and the same three on rapier3d, each as a user's crate.
# Prints the processor time of a clean release build and of a rebuild after an edit, the size of the
# stripped binary, and for collide8 the time of a frame in a debug build over that in release.
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd)"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
unset CARGO_TARGET_DIR
export RUSTC_WRAPPER="" LC_ALL=C
programs=(world colliders sweep)
declare -A clean rebuild size

# Prints the user and system seconds of a command, with those of its children.
seconds() {
    local TIMEFORMAT="%U %S"
    { time "$@" 2>&3; } 3>&2 2>&1 | awk '{ print $1 + $2 }'
}

# Prints the least of five runs, on one thread, of a program that times itself.
frame_time() {
    for _ in 1 2 3 4 5; do RAYON_NUM_THREADS=1 "$1"; done | sort -n | sed -n 1p
}

# The first argument names the library, and all are `cargo add`'s.
measure() {
    local library="${1%@*}" program dependencies first
    cargo new --quiet --vcs none "$work/with-$library"
    cd "$work/with-$library"
    cargo add --quiet "$@"
    printf '\n[profile.dev.package."*"]\nopt-level = 3\n' >>Cargo.toml
    cp -r "$here/$library" src/bin
    cargo fetch --quiet
    dependencies=$(seconds cargo build --quiet --release --package "$library")
    for program in "${programs[@]}"; do
        first=$(seconds cargo build --quiet --release --bin "$program")
        clean[$library/$program]=$(awk "BEGIN { print $dependencies + $first }")
        sed -i.old 's/0\.\.101/0..103/' "src/bin/$program.rs"
        rebuild[$library/$program]=$(seconds cargo build --quiet --release --bin "$program")
        strip -o "$work/stripped" "target/release/$program"
        size[$library/$program]=$(($(wc -c <"$work/stripped") / 1024))
    done
}

# Takes a label, a format, two figures, and the most that the first may be over the second.
row() {
    awk -v label="$1" -v format="$2" -v ours="$3" -v other="$4" -v target="${5:-}" 'BEGIN {
        verdict = target == "" ? "" : sprintf("%s (at most %sx)", ours > target * other ? "MISSED" : "met", target)
        printf "  %-22s %10s %10s %7.2fx  %s\n", label, sprintf(format, ours), sprintf(format, other), ours / other, verdict
    }'
}

measure rapier3d@0.36
measure collide8 --path "$here/../../crates/collide8"
cargo build --quiet --bins

for program in "${programs[@]}"; do
    printf '%-24s %10s %10s\n' "$program" collide8 rapier3d
    row "clean build" "%.1f s" "${clean[collide8/$program]}" "${clean[rapier3d/$program]}" 1.5
    row "rebuild after an edit" "%.2f s" "${rebuild[collide8/$program]}" "${rebuild[rapier3d/$program]}" 2
    row "stripped binary" "%d KiB" "${size[collide8/$program]}" "${size[rapier3d/$program]}"
done
printf '%-24s %10s %10s\n' "a frame of collide8" debug release
for program in "${programs[@]}"; do
    row "$program" "%d us" "$(frame_time "target/debug/$program")" "$(frame_time "target/release/$program")" 1.5
done
