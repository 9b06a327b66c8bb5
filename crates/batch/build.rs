//! Tells the lanes whether they are being compiled without optimisation.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    // A level in the flags overrides the profile's.
    let flags = var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let sets_level = flags.split('\x1f').any(|flag| flag == "-O" || flag.contains("opt-level"));
    if var("OPT_LEVEL").is_ok_and(|level| level == "0") && !sets_level {
        println!("cargo::rustc-cfg=unoptimised");
    }
}
