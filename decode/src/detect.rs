//! Which encoding are these bytes in, given that they are not UTF-16?
//!
//! chardetng is sound on a paragraph, but it is slow, one broken byte rules the right encoding
//! out, and on a few characters it guesses wildly. So it gets a small, mended sample, and short
//! text goes to whichever Chinese encoding reads more of it as everyday characters.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, DecoderResult, Encoding, GB18030, GBK, UTF_8};

use super::lookalike::misread_chinese;

/// How many non-ASCII bytes are sampled.
const SAMPLE_BYTES: usize = 32 << 10;
/// How much of the sample chardetng sees.
const GUESS_BYTES: usize = 4 << 10;
/// With fewer non-ASCII bytes than this, chardetng is not trusted over a Chinese reading.
const RELIABLE_BYTES: usize = 80;

/// The encoding of `bytes`. `labels` are what they claim to be, best claim first.
pub fn detect(bytes: &[u8], labels: &[&'static Encoding]) -> &'static Encoding {
    if let Ok(text) = simdutf8::compat::from_utf8(bytes) {
        return misread_chinese(text, labels).unwrap_or(UTF_8);
    }
    let sample = sample(bytes);
    if is_mostly_utf8(&sample) {
        return UTF_8;
    }
    let labels = || {
        labels
            .iter()
            .copied()
            .filter(|label| label.output_encoding() != UTF_8)
    };
    let label_for = |encoding| labels().find(|&label| family(label) == encoding);
    let (gbk, big5) = (everyday_share(&sample, GBK), everyday_share(&sample, BIG5));
    let is_big5 = big5 > gbk || (big5 == gbk && labels().next() == Some(BIG5));
    let (chinese, share) = if is_big5 { (BIG5, big5) } else { (GBK, gbk) };
    let mended = mend(&sample, chinese);
    let looks_chinese = mended.is_some() && share >= 0.5;
    if looks_chinese && let Some(label) = label_for(chinese) {
        return label;
    }
    let guessed = guess(
        mended.as_ref().filter(|_| looks_chinese).unwrap_or(&sample),
        None,
    );
    let high_bytes = sample.iter().filter(|byte| !byte.is_ascii()).count();
    if let Some(label) = label_for(guessed) {
        return label;
    } else if high_bytes >= RELIABLE_BYTES && !guessed.is_single_byte() {
        return guessed;
    }
    // Servers call anything Latin-1, and any bytes are valid in it.
    let mut credible = labels().filter(|label| !(label.is_single_byte() && looks_chinese));
    if let Some(label) = credible.find(|label| mend(&sample, label).is_some()) {
        label
    } else if looks_chinese {
        chinese
    } else if high_bytes < RELIABLE_BYTES && sample.windows(2).any(|pair| pair[0] & pair[1] >= 0x80)
    {
        guess(&sample, Some(b"cn"))
    } else {
        guessed
    }
}

/// GBK and GB18030 decode alike.
fn family(encoding: &'static Encoding) -> &'static Encoding {
    if encoding == GB18030 { GBK } else { encoding }
}

fn guess(sample: &[u8], domain: Option<&[u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample[..sample.len().min(GUESS_BYTES)], false);
    detector.guess(domain, Utf8Detection::Deny)
}

/// The first non-ASCII stretches, with a little of the ASCII around each, which may hold the
/// second byte of a character or the rest of a European word.
fn sample(bytes: &[u8]) -> Vec<u8> {
    const CONTEXT_BYTES: usize = 4;
    let (mut sample, mut rest) = (Vec::new(), bytes);
    while !rest.is_empty() && sample.len() < SAMPLE_BYTES {
        let (ascii, after) = rest.split_at(Encoding::ascii_valid_up_to(rest));
        if ascii.len() > 2 * CONTEXT_BYTES {
            sample.extend(&ascii[..CONTEXT_BYTES]);
            sample.push(b' ');
            sample.extend(&ascii[ascii.len() - CONTEXT_BYTES..]);
        } else {
            sample.extend(ascii);
        }
        let high = after
            .iter()
            .take(SAMPLE_BYTES)
            .take_while(|byte| !byte.is_ascii())
            .count();
        sample.extend(&after[..high]);
        rest = &after[high..];
    }
    sample
}

/// GBK is often valid as two-byte UTF-8 by chance, but seldom as the three bytes of a Han character.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut short, mut long, mut invalid) = (0, 0, 0);
    for chunk in bytes.utf8_chunks() {
        short += chunk
            .valid()
            .bytes()
            .filter(|byte| (0xC2..0xE0).contains(byte))
            .count();
        long += chunk.valid().bytes().filter(|&byte| byte >= 0xE0).count();
        invalid += chunk.invalid().len();
    }
    invalid == 0 || (long >= 2 && 2 * long >= invalid) || short >= 8 * invalid
}

/// The share of two-byte characters that are punctuation, or in the first level of GB 2312 or
/// Big5, which holds all but a few in a thousand characters of running text.
fn everyday_share(bytes: &[u8], encoding: &'static Encoding) -> f32 {
    let (mut everyday, mut all, mut rest) = (0_u32, 0_u32, bytes);
    while let [lead, trail, after @ ..] = rest {
        if lead.is_ascii() {
            rest = &rest[1..];
            continue;
        }
        all += 1;
        everyday += u32::from(if encoding == BIG5 {
            matches!(
                (lead, trail),
                (0xA1 | 0xA4..=0xC5, 0x40..=0x7E | 0xA1..=0xFE)
            )
        } else {
            matches!((lead, trail), (0xA1 | 0xA3 | 0xB0..=0xD7, 0xA1..=0xFE))
        });
        rest = after;
    }
    everyday as f32 / all.max(1) as f32
}

/// The sample without what is invalid in `encoding`, or `None` if that is more than a few bytes.
fn mend(sample: &[u8], encoding: &'static Encoding) -> Option<Vec<u8>> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut mended, mut rest, mut broken) = (Vec::<u8>::new(), sample, 0);
    loop {
        let (result, read, _) =
            decoder.decode_to_utf8_without_replacement(rest, &mut [0; 1024], false);
        mended.extend(&rest[..read]);
        rest = &rest[read..];
        match result {
            DecoderResult::InputEmpty => break,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(len, after) => {
                let end = mended.len().saturating_sub(after.into());
                mended.drain(end.saturating_sub(len.into())..end);
                broken += 1;
            }
        }
    }
    let high_bytes = mended.iter().filter(|byte| !byte.is_ascii()).count();
    (broken <= usize::from(high_bytes >= 8) + high_bytes / 40).then_some(mended)
}

/// Whether a line of a file in another encoding is UTF-8 all the same, as when files were joined.
pub(super) fn is_chinese_utf8(bytes: &[u8]) -> bool {
    simdutf8::compat::from_utf8(bytes).is_ok_and(|text| {
        bytes.iter().any(|&byte| byte >= 0xE0) && misread_chinese(text, &[]).is_none()
    })
}

/// The Chinese encoding that an invalid line of a UTF-8 file is clearly in, if there is one.
pub(super) fn stray_chinese(bytes: &[u8]) -> Option<&'static Encoding> {
    let (gbk, big5) = (everyday_share(bytes, GBK), everyday_share(bytes, BIG5));
    let high_bytes = bytes.iter().filter(|byte| !byte.is_ascii()).count();
    (gbk.max(big5) >= 0.6 && high_bytes >= 4 && !is_mostly_utf8(bytes)).then_some(if big5 > gbk {
        BIG5
    } else {
        GBK
    })
}
