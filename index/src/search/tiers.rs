//! A known item comes first: hits fall into tiers, and a tier changes the sum of their terms.
//!
//! No sum exceeds the query's whole weight, so adding that lifts a tier above all lower ones.

use super::condition::Requirement;
use super::matcher::Reach;
use super::plan::Plan;
use super::scoring::Scorer;
use std::slice::from_ref;

/// A hit scores `scale` times what its title and text earn, plus `bonus`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Grade {
    pub scale: f32,
    pub bonus: f32,
}

impl Grade {
    pub const PLAIN: Self = Self {
        scale: 1.0,
        bonus: 0.0,
    };
}

pub(super) struct Tier<'a> {
    pub requirements: &'a [Requirement<'a>],
    pub reach: Reach,
    pub grade: Grade,
    /// What an explanation says of the bonus.
    pub note: Option<&'static str>,
}

/// A hit is in the first tier whose requirements it meets. The last has none.
pub(super) type Tiers<'a> = Vec<Tier<'a>>;

/// `is_in_a_rest` says whether some document's rest holds the query unbroken.
pub(super) fn tiers<'a>(plan: &'a Plan<'a>, scorer: &Scorer<'_>, is_in_a_rest: bool) -> Tiers<'a> {
    let (mut tiers, whole) = (Tiers::new(), scorer.whole_weight);
    let mut add = |requirements, reach, (scale, bonus), note| {
        let grade = Grade { scale, bonus };
        tiers.push(Tier {
            requirements,
            reach,
            grade,
            note,
        });
    };
    if let Some(title) = &plan.whole_title {
        add(
            from_ref(title),
            Reach::Main,
            (1.0, 2.0 * whole),
            Some("is the whole title"),
        );
    }
    if let Some(words) = plan
        .unbroken
        .as_ref()
        .filter(|_| plan.is_short || is_in_a_rest)
    {
        add(
            from_ref(words),
            Reach::Main,
            (1.0, whole),
            Some("occurs unbroken"),
        );
        if is_in_a_rest {
            // Below every text that has it, and above most that only have its characters.
            add(
                from_ref(words),
                Reach::Rest,
                (0.5, 0.5 * whole),
                Some("occurs unbroken in the rest"),
            );
        }
    }
    let mut last = (1.0, 0.0);
    if let Some(rest_share) = scorer.rest_share.filter(|_| plan.wants_text) {
        // The least bonus there is puts a hit with none of the terms above one that is in a rest.
        add(
            &plan.requirements[..plan.wanted],
            Reach::Main,
            (1.0, f32::MIN_POSITIVE),
            None,
        );
        last = (rest_share, 0.0);
    }
    add(&[], Reach::Both, last, None);
    tiers
}
