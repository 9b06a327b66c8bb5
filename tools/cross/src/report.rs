//! Hashing answers, and printing where there may be no standard output.

use std::fmt::{self, Debug, Write};

/// Prints a hash of the `Debug` text of some answers. That text has every field, and tells all
/// floats apart, the two zeros included. Only NaNs look alike.
pub fn hash(name: &str, answers: &dyn Debug) {
    let mut hasher = Fnv { hash: 0xcbf2_9ce4_8422_2325, bytes: 0 };
    write!(hasher, "{answers:?}").expect("hashing does not fail");
    print(&format!("{:016x} {:>9} bytes  {name}", hasher.hash, hasher.bytes));
}

struct Fnv {
    hash: u64,
    bytes: usize,
}

impl Write for Fnv {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        self.bytes += text.len();
        Ok(())
    }
}

#[cfg(not(target_family = "wasm"))]
pub fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_family = "wasm")]
pub fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Given by `run-wasm.mjs`, which only reads the bytes.
        safe fn print_line(start: *const u8, len: usize);
    }
    print_line(line.as_ptr(), line.len());
}
