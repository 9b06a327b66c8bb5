#!/usr/bin/env bash
# Uses collide8 as a stranger would, outside the checkout: first from its packages, then by git.
set -euo pipefail
cd "$(dirname "$0")/.."
root="$PWD"
crates=(collide8-geometry collide8-scalar collide8-batch collide8 collide8-files collide8-cli)

[[ -z "$(git status --porcelain)" ]] || {
    echo "error: commit your changes first, as a git dependency would not see them" >&2
    exit 1
}
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR="$work/target"

# Runs the README's first example in a new crate, in a debug build. The arguments are `cargo add`'s.
run_readme() {
    rm -rf game
    cargo new --quiet --vcs none game
    awk '/^```rust/ { inside = 1; next } inside && /^```/ { exit } inside' "$root/README.md" >game/src/main.rs
    (cd game && cargo add --quiet "$@" && cargo run --quiet) | tee output.txt
    # Its comments say what it prints.
    sed -n 's|.*// prints: ||p' game/src/main.rs | diff - output.txt
}

# Installs the command and runs its demo, which checks its own answers. The arguments are `cargo install`'s.
run_demo() {
    cargo install --quiet --force --root "$work/installed" "$@"
    "$work/installed/bin/collide8" demo --count 5000 --frames 10
}

echo "== Packaging"
cargo package --locked "${crates[@]/#/--package=}"

echo "== From the packages"
mkdir -p "$work/packages/.cargo"
cd "$work/packages"
echo "[patch.crates-io]" >.cargo/config.toml
for crate in "${crates[@]}"; do
    mkdir "$crate"
    tar -xzf "$CARGO_TARGET_DIR/package/$crate"-[0-9]*.crate -C "$crate" --strip-components 1
    ls "$crate"/{README.md,LICENSE-MIT,LICENSE-APACHE} >/dev/null
    ! grep -oE '\]\([^)]*\)' "$crate/README.md" | grep -v '(https://' || {
        echo "error: those links in the README of $crate work only in the repository" >&2
        exit 1
    }
    # The packages name each other by version, and these lines stand in for the registry.
    [[ "$crate" == collide8-cli ]] || echo "$crate = { path = \"$PWD/$crate\" }" >>.cargo/config.toml
done
run_readme --path "$PWD/collide8"
run_demo --path collide8-cli

echo "== By git"
cd "$work"
commit="$(git -C "$root" rev-parse HEAD)"
run_readme collide8 --git "file://$root" --rev "$commit"
run_demo collide8-cli --locked --git "file://$root" --rev "$commit"

echo "Both ways work."
