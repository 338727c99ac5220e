//! Messages between a step and the Java job. `Message.java` is the other end.
//!
//! ```text
//! stream  = "zic" 0x01 message*        the greeting is only from the step
//! message = count:u32 field{count}     the first field is a verb; numbers are decimal text
//! field   = length:u32 byte{length}    u32 is big-endian
//! ```

use std::io::{self, Read, Write};

pub(super) const GREETING: &[u8] = b"zic\x01";

pub(super) fn write(out: &mut impl Write, verb: &str, fields: &[&[u8]]) -> io::Result<()> {
    let length = |len: usize| {
        i32::try_from(len)
            .map(i32::to_be_bytes)
            .map_err(io::Error::other)
    };
    out.write_all(&length(fields.len() + 1)?)?;
    for field in [verb.as_bytes()].iter().chain(fields) {
        out.write_all(&length(field.len())?)?;
        out.write_all(field)?;
    }
    out.flush()
}

pub(super) fn read(input: &mut impl Read) -> io::Result<Vec<Vec<u8>>> {
    let count = read_length(input)?;
    let read_field = |_| {
        let mut field = vec![0; read_length(input)?];
        input.read_exact(&mut field).map(|()| field)
    };
    (0..count).map(read_field).collect()
}

fn read_length(input: &mut impl Read) -> io::Result<usize> {
    let mut bytes = [0; 4];
    input.read_exact(&mut bytes)?;
    Ok(u32::from_be_bytes(bytes) as usize)
}
