//! No bytes may make a reader panic, and the size of a chunk may not change what is read.
#![no_main]

use std::io::Cursor;

use ninefold::__private::replay;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [small, large] = [1, 10_000].map(|size| replay(Cursor::new(bytes.to_vec()), size).ok());
    assert_eq!(small, large);
});
