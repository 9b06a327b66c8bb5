#!/usr/bin/env bash
# Times clean release builds of collide8 and of parry3d, each with its dependencies and default features.
# Generic code is compiled where it is used, so each is followed by a program that finds manifolds.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
unset CARGO_TARGET_DIR
export RUSTC_WRAPPER=""

# The first argument names the library, and all are `cargo add`'s. The program comes on standard input.
measure() {
    cargo new --quiet --vcs none "$work/with-${1%@*}"
    cd "$work/with-${1%@*}"
    cat >src/main.rs
    cargo add --quiet "$@"
    cargo fetch --quiet
    local TIMEFORMAT
    TIMEFORMAT="$1: %0R s, and %0U s of processor time"
    time cargo build --quiet --release --package "${1%@*}"
    TIMEFORMAT="  then a program that uses it: %0R s, and %0U s of processor time"
    time cargo build --quiet --release
}

measure collide8 --path "$root/crates/collide8" <<'RUST'
use collide8::{Collider, Cuboid, d3::World};

fn main() {
    let mut world = World::new();
    for _ in std::env::args() {
        world.insert(Collider::new(Cuboid::new([1.0; 3]))).unwrap();
    }
    world.update().unwrap();
    println!("{}", world.contacts().count());
}
RUST

measure parry3d@0.31 <<'RUST'
use parry3d::math::Pose;
use parry3d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use parry3d::shape::SharedShape;

fn main() {
    let cube = std::hint::black_box(SharedShape::cuboid(1.0, 1.0, 1.0));
    let mut found = Vec::<ContactManifold<(), ()>>::new();
    DefaultQueryDispatcher
        .contact_manifolds(&Pose::IDENTITY, &*cube, &*cube, 0.0, &mut found, &mut None)
        .unwrap();
    println!("{}", found.len());
}
RUST
