#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| collide8_fuzz::c_calls(bytes));
