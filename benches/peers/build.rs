//! Compiles the calls into Jolt, if that peer is asked for.

fn main() {
    println!("cargo::rerun-if-changed=src/peers/jolt.cpp");
    println!("cargo::rerun-if-env-changed=JOLT_PREFIX");
    #[cfg(feature = "jolt")]
    link_jolt(&std::env::var("JOLT_PREFIX").expect("set JOLT_PREFIX to where Jolt is installed"));
}

#[cfg(feature = "jolt")]
fn link_jolt(prefix: &str) {
    // conda-forge builds Jolt for AVX2, and its headers must be read the same way.
    let flags = ["-march=x86-64-v3", "-O3", "-DNDEBUG", "-DJPH_SHARED_LIBRARY"];
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").include(format!("{prefix}/include")).flags(flags);
    build.file("src/peers/jolt.cpp").compile("jolt_boxes");
    println!("cargo::rustc-link-search={prefix}/lib");
    println!("cargo::rustc-link-lib=Jolt");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{prefix}/lib");
}
