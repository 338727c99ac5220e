//! The ranking constants by name, and the values that are worth trying.

use zici_index::Weights;

use crate::error::{EvalError, Result};

pub(super) struct Constant {
    /// As JSON and Python spell it. A flag has `-` for `_`.
    pub name: &'static str,
    pub slot: fn(&mut Weights) -> &mut f32,
    pub values: &'static [f32],
}

pub(super) const CONSTANTS: [Constant; 6] = [
    Constant {
        name: "k1",
        slot: |weights| &mut weights.k1,
        values: &[0.3, 0.6, 0.9, 1.2, 1.6, 2.0],
    },
    Constant {
        name: "b",
        slot: |weights| &mut weights.b,
        values: &[0.3, 0.5, 0.65, 0.8, 0.9, 1.0],
    },
    Constant {
        name: "title_weight",
        slot: |weights| &mut weights.title,
        values: &[0.5, 1.0, 1.5, 3.0, 5.0],
    },
    Constant {
        name: "pair_weight",
        slot: |weights| &mut weights.pair,
        values: &[0.0, 0.25, 0.5, 0.75, 1.0, 1.5],
    },
    Constant {
        name: "word_weight",
        slot: |weights| &mut weights.word,
        values: &[0.5, 1.0, 1.5, 2.0, 3.0],
    },
    Constant {
        name: "question_weight",
        slot: |weights| &mut weights.question,
        values: &[0.0, 0.25, 0.5, 1.0],
    },
];

/// `weights` with the named constants changed.
pub(super) fn with_changes(mut weights: Weights, changes: &[(String, f32)]) -> Result<Weights> {
    for (name, value) in changes {
        let Some(constant) = CONSTANTS.iter().find(|constant| constant.name == name) else {
            let known = CONSTANTS.map(|constant| constant.name).join(", ");
            return Err(EvalError::Input(format!(
                "{name:?} is not a ranking constant; use {known}"
            )));
        };
        *(constant.slot)(&mut weights) = *value;
    }
    Ok(weights)
}
