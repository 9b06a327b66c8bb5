# Time collide8 beside its peers (try --help). Building Box2D and Box3D needs a C compiler.
[positional-arguments]
scoreboard *arguments:
    cargo run --release --manifest-path benches/peers/Cargo.toml -- "$@"

# The same, with all Rust and C built for x86-64-v3.
[positional-arguments]
scoreboard-v3 *arguments:
    RUSTFLAGS="-C target-cpu=x86-64-v3" CFLAGS="-O3 -DNDEBUG -march=x86-64-v3" cargo run --release --manifest-path benches/peers/Cargo.toml --target-dir benches/peers/target/v3 -- "$@"

# Time the batch crate beside the scalar crate with Criterion. A filter such as "sweep/2d" picks cases.
[positional-arguments]
bench *arguments:
    cargo bench --package collide8-benches -- "$@"

# Check queries on real shapes, and walk real levels. DIR holds jolt/convex_hulls.bin, recast/dungeon.obj and box3d/stairs.obj.
real-data DIR: (_real-data absolute_path(join(invocation_directory(), DIR)))

_real-data DIR:
    cargo run --release --package collide8-tests --features real-data --bin real-data -- {{ quote(DIR) }}
    cargo run --release --package collide8-examples --bin walk -- {{ quote(DIR) }}/recast/*.obj {{ quote(DIR / "box3d/stairs.obj") }}

# Run 100 million hard queries, batch against scalar and the oracle; land a million bodies, walk characters, and churn worlds.
soak MILLIONS="100":
    cargo run --release --package collide8-tests --features soak --bin soak -- {{ quote(MILLIONS) }}
    COLLIDE8_TEST_SCALE=20 cargo test --package collide8-tests --test suite world::properties

# Fuzz for SECONDS each: table, mesh, query, snapshot, hull, world and c_calls, or those named. Needs nightly Rust and cargo-fuzz.
[positional-arguments]
fuzz SECONDS="600" *targets:
    bash fuzz/run.sh "$@"

# Run an example: stack, walk, particles, depth_image or robot.
[no-cd]
[positional-arguments]
example NAME *arguments:
    shift; cargo run --release --manifest-path {{ quote(justfile_directory() / "examples/Cargo.toml") }} --bin {{ quote(NAME) }} -- "$@"

# Run an example that needs an engine: bullets, platformer, ecs or tasks.
[no-cd]
[positional-arguments]
engine NAME *arguments:
    shift; cargo run --release --manifest-path {{ quote(justfile_directory() / "examples/engines/Cargo.toml") }} --bin {{ quote(NAME) }} -- "$@"

# Open the testbed, perhaps on an OBJ or STL level, a snapshot, or a line of `collide8 query`.
[no-cd]
[positional-arguments]
testbed *arguments:
    cargo run --release --manifest-path {{ quote(justfile_directory() / "examples/engines/Cargo.toml") }} --bin testbed -- "$@"

# Test and lint those examples, and the conversions of glam and nalgebra.
engines:
    cd examples/engines && cargo test && cargo fmt --check && cargo clippy --all-targets -- -D warnings

# Check that the scoreboard and the fuzz targets, which are workspaces of their own, still compile.
compile-check:
    cd benches/peers && cargo fmt --check && cargo clippy --all-targets --locked -- -D warnings
    cd fuzz && cargo fmt --check && cargo clippy --all-targets --locked -- -D warnings

# Run every test.
test:
    cargo test --workspace

# Run all that must pass before a change lands.
ci:
    bash .ci/run

# Check the stack that calls need, in release and unoptimised, and that the AVX2 kernels are inlined whole.
check-codegen:
    bash tools/check-codegen.sh

# Run the demo (try --help).
[positional-arguments]
demo *arguments:
    cargo run --release -- demo "$@"

# Check that x86-64, AArch64 and WebAssembly give the same bits. To choose: avx2, sse2, v3, aarch64, wasm.
[positional-arguments]
cross *platforms:
    bash tools/cross/check.sh "$@"

# Build the libraries for a processor with no operating system. Needs `rustup target add thumbv7em-none-eabihf`.
no-std:
    cargo build --package collide8 --locked --no-default-features --features serde --target thumbv7em-none-eabihf

# Package every crate, then use the library and the command from the packages and by git.
install-check:
    bash tools/install-check.sh

# Install the C library in a temporary prefix, and run C and C++ programs on it. Needs cargo-c, pkg-config and CMake.
c-check:
    bash tools/c-check.sh

# Make the C header again from its source.
header:
    COLLIDE8_WRITE_HEADER=1 cargo test --package collide8-c --test header

# Time clean builds and rebuilds of small programs on collide8 and rapier3d, with their sizes and debug frames.
build-time:
    bash tools/build-time/measure.sh

# Draw the manual's pictures again.
pictures:
    cargo run --package collide8-figures --bin pictures -- docs/images

# Draw the performance chart from a file of `just scoreboard --json`, and list the cases that a peer wins.
chart SCORES:
    cargo run --quiet --package collide8-figures --bin chart -- {{ quote(absolute_path(join(invocation_directory(), SCORES))) }} docs/images/performance.svg
