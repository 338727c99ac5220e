//! In which ways can letters be read? `xian` is one syllable or two, and `gtdc` is four initials.

use zici_analyzers::pinyin::Syllable;

/// Beyond this, initials say too little.
const MAX_INITIALS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// `shouji`
    Full,
    /// `sj` or `shj`
    Initials,
    /// `shouj`, as it is while being typed.
    LastShort,
}

/// One character's worth of letters.
pub(super) struct Step {
    /// Where the next one starts.
    pub to: usize,
    pub syllables: Vec<&'static Syllable>,
}

/// For each byte of `letters`, the steps from there that lead on to the end. `letters` is lower-case
/// ASCII, in which an apostrophe or a space ends a syllable.
pub(super) fn steps(letters: &str, style: Style) -> Vec<Vec<Step>> {
    let mut steps: Vec<Vec<Step>> = letters.bytes().map(|_| Vec::new()).collect();
    if style == Style::Initials && letters.len() > MAX_INITIALS {
        return steps;
    }
    for at in (0..letters.len()).rev() {
        let rest = &letters[at..];
        let step = |len: usize, syllables| Step {
            to: letters.len() - rest[len..].trim_start_matches(['\'', ' ']).len(),
            syllables,
        };
        let mut own = Vec::new();
        let must_be_short = style == Style::LastShort && at > 0;
        if style != Style::Initials {
            own.extend(Syllable::starting(rest).map(|(len, syllable)| step(len, vec![syllable])));
            own.retain(|step| style == Style::Full || step.to < letters.len());
        }
        let has_digraph = matches!(rest.as_bytes(), [b'z' | b'c' | b's', b'h', ..]);
        for len in 1..=1 + usize::from(has_digraph) {
            if style == Style::Initials || must_be_short && len == rest.len() {
                own.push(step(len, Syllable::abbreviated(&rest[..len]).collect()));
            }
        }
        let leads_on = |step: &Step| steps.get(step.to).is_none_or(|next| !next.is_empty());
        own.retain(|step| !step.syllables.is_empty() && leads_on(step));
        steps[at] = own;
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cuts(letters: &str, style: Style) -> Vec<String> {
        fn from(letters: &str, steps: &[Vec<Step>], at: usize) -> Vec<String> {
            let Some(own) = steps.get(at) else {
                return vec![String::new()];
            };
            let each = own.iter().flat_map(|step| {
                let rests = from(letters, steps, step.to).into_iter();
                rests.map(move |rest| format!("{}|{rest}", &letters[at..step.to]))
            });
            each.collect()
        }
        from(letters, &steps(letters, style), 0)
    }

    #[test]
    fn letters_are_cut_in_every_way_that_uses_them_all() {
        assert_eq!(cuts("xian", Style::Full), ["xi|an|", "xian|"]);
        assert_eq!(cuts("xi'an", Style::Full), ["xi'|an|"]);
        assert_eq!(cuts("fangan", Style::Full), ["fan|gan|", "fang|an|"]);
        assert_eq!(cuts("shj", Style::Initials), ["s|h|j|", "sh|j|"]);
        assert_eq!(cuts("dianch", Style::LastShort), ["di|an|ch|", "dian|ch|"]);
        for style in [Style::Full, Style::Initials, Style::LastShort] {
            assert_eq!(cuts("unix", style), [""; 0]);
        }
    }
}
