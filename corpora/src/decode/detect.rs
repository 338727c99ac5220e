//! Which encoding are these bytes in, given that they are not UTF-16?

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

const SAMPLE_BYTES: usize = 4096;

/// The encoding of `bytes`. `labels` are what they claim to be, best claim first.
pub(crate) fn detect(bytes: &[u8], labels: &[&'static Encoding]) -> &'static Encoding {
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes)..];
    let sample = &rest[..rest.len().min(SAMPLE_BYTES)];
    let valid: usize = sample.utf8_chunks().map(|chunk| chunk.valid().len()).sum();
    if valid * 20 >= sample.len() * 19 {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    let guess = detector.guess(Some(b"cn"), Utf8Detection::Deny);
    labels
        .iter()
        .copied()
        .find(|label| label.output_encoding() == guess)
        .unwrap_or(guess)
}
