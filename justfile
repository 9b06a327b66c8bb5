# Time collide8 beside its peers (try --help). Building Box2D and Box3D needs a C compiler.
[positional-arguments]
scoreboard *arguments:
    cargo run --release --manifest-path benches/peers/Cargo.toml -- "$@"

# Time the batch crate beside the scalar crate with Criterion. A filter such as "sweep/2d" picks cases.
[positional-arguments]
bench *arguments:
    cargo bench --package collide8-benches -- "$@"

# Check hulls and convex queries against the oracle on real shapes. DIR holds jolt/convex_hulls.bin.
real-data DIR:
    cargo run --release --package collide8-tests --features real-data --bin real-data -- {{ quote(absolute_path(join(invocation_directory(), DIR))) }}

# Run every test.
test:
    cargo test --workspace

# Run all that must pass before a change lands.
ci:
    bash .ci/run

# Run the demo (try --help).
[positional-arguments]
demo *arguments:
    cargo run --release -- demo "$@"
