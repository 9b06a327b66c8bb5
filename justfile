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
    cargo run --release --package collide8-tests --bin real-data -- {{ quote(absolute_path(join(invocation_directory(), DIR))) }}
