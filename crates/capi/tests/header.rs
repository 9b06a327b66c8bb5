//! The header is that of the source. `COLLIDE8_WRITE_HEADER=1` makes it so.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate();
    let (mut made, path) = (Vec::new(), root.join("include/collide8.h"));
    bindings.unwrap().write(&mut made);
    if env::var_os("COLLIDE8_WRITE_HEADER").is_some() {
        fs::write(&path, &made).unwrap();
    }
    let is_current =
        fs::read_to_string(path).unwrap().lines().eq(str::from_utf8(&made).unwrap().lines());
    assert!(is_current, "run `just header`");
}

#[test]
fn the_version_is_that_of_the_package() {
    let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
    assert_eq!(collide8_c::c8_version(), parts.fold(0, |all, part| 1000 * all + part));
}
