//! SubRip and WebVTT subtitles, as the speech that they hold.

/// After a longer silence, a cue continues no word.
const MAX_PAUSE_SECONDS: f64 = 2.0;

/// `None` if there is no cue. `subtitles` has Unix line ends.
pub(super) fn read(subtitles: &str) -> Option<String> {
    let (mut text, mut previous, mut last_end) = (String::new(), String::new(), None);
    let (mut in_cue, mut is_paused) = (false, false);
    let mut lines = subtitles.lines().map(str::trim).peekable();
    while let Some(line) = lines.next() {
        if let Some((start, end)) = timing(line) {
            is_paused |= last_end.is_some_and(|last| start - last > MAX_PAUSE_SECONDS);
            (in_cue, last_end) = (true, Some(end));
            continue;
        }
        // Some programs leave no blank line before a cue's number.
        let is_number =
            line.parse::<u32>().is_ok() && lines.peek().copied().and_then(timing).is_some();
        in_cue &= !line.is_empty() && !is_number;
        let speech = without_tags(line);
        // Captions that roll show each line in two cues.
        if in_cue && !speech.is_empty() && speech != previous {
            text += separator(&text, &speech, std::mem::take(&mut is_paused));
            text += &speech;
            previous = speech;
        }
    }
    last_end.map(|_| text)
}

fn separator(text: &str, speech: &str, is_paused: bool) -> &'static str {
    match text.chars().next_back() {
        None => "",
        Some('。' | '！' | '？' | '.' | '!' | '?') => "\n\n",
        Some(_) if is_paused || speech.starts_with('-') => "\n\n",
        Some(last) if last.is_ascii() || speech.starts_with(|c: char| c.is_ascii()) => " ",
        Some(_) => "",
    }
}

/// The start and end of `00:01:02,500 --> 00:01:04,000`, in seconds.
fn timing(line: &str) -> Option<(f64, f64)> {
    let (start, end) = line.split_once("-->")?;
    let seconds = |clock: &str| {
        let clock = clock
            .split_whitespace()
            .next()
            .filter(|clock| clock.contains(':'))?
            .replace(',', ".");
        (clock.split(':')).try_fold(0.0, |sum, part| {
            Some(60.0 * sum + part.parse::<f64>().ok()?)
        })
    };
    seconds(start).zip(seconds(end))
}

/// Without `<i>`, `<00:01.500>` and `{\an8}`.
fn without_tags(line: &str) -> String {
    let (mut speech, mut rest) = (String::new(), line);
    while let Some(at) = rest.find(['<', '{']) {
        speech += &rest[..at];
        let closer = match rest.as_bytes()[at..] {
            [b'{', b'\\', ..] => Some('}'),
            [b'<', next, ..] if next == b'/' || next.is_ascii_alphanumeric() => Some('>'),
            _ => None,
        };
        let next = rest[at + 1..]
            .find(['<', '{', '>', '}'])
            .map(|len| at + 1 + len);
        match next.filter(|&end| closer.is_some_and(|closer| rest[end..].starts_with(closer))) {
            Some(end) => rest = &rest[end + 1..],
            None => {
                speech += &rest[at..=at];
                rest = &rest[at + 1..];
            }
        }
    }
    speech += rest;
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&nbsp;", " "),
        ("&amp;", "&"),
    ];
    entities
        .iter()
        .fold(speech.trim().to_owned(), |speech, (entity, c)| {
            speech.replace(entity, c)
        })
}
