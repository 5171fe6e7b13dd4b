//! Gzipped files, such as `.svgz` and Telegram's `.tgs`.

use std::{borrow::Cow, io::Read};

use document::limits;
use flate2::read::GzDecoder;

use crate::{Result, refuse};

const SIGN: &[u8] = b"\x1f\x8b";

/// The first bytes that a file holds, or as many of them as can be unpacked.
pub(crate) fn head(bytes: &[u8], most: usize) -> Cow<'_, [u8]> {
    if !bytes.starts_with(SIGN) {
        return bytes[..bytes.len().min(most)].into();
    }
    let mut unpacked = Vec::new();
    _ = GzDecoder::new(bytes).take(most as u64).read_to_end(&mut unpacked);
    unpacked.into()
}

/// What a file holds, whether it is gzipped or not.
pub(crate) fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if !bytes.starts_with(SIGN) {
        return Ok(bytes.into());
    }
    let mut unpacked = Vec::new();
    let read = GzDecoder::new(bytes).take(limits::BYTES + 1).read_to_end(&mut unpacked);
    if bytes.len().max(unpacked.len()) as u64 > limits::BYTES {
        return refuse("limit", format!("the file unpacks to more than the limit of {} MiB", limits::BYTES >> 20));
    }
    match read {
        Ok(_) => Ok(unpacked.into()),
        Err(_) => refuse("unreadable", "the gzipped file is damaged or cut short; export or copy it again"),
    }
}
