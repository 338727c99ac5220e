//! A progress bar on standard error, drawn only on a terminal.

use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle, WeakProgressBar};

/// The bar on screen, which messages must not be written over.
static SHOWN: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// Shows bytes read, with rate and time left. Any thread may advance it; dropping it clears it.
pub struct Progress(ProgressBar);

impl Progress {
    /// `total` is unknown for a pipe.
    pub fn bytes(label: &'static str, total: Option<u64>) -> Self {
        let (bar, template) = match total {
            Some(total) => (
                ProgressBar::new(total),
                "{msg} [{wide_bar}] {decimal_bytes}/{decimal_total_bytes}, \
                 {decimal_bytes_per_sec}, {eta} left",
            ),
            None => (
                ProgressBar::no_length(),
                "{msg} {decimal_bytes}, {decimal_bytes_per_sec}",
            ),
        };
        Self::show(bar, template, label)
    }

    /// Shows one task after another, as told by [`step`](Self::step).
    pub fn steps() -> Self {
        Self::show(
            ProgressBar::new(1),
            "{elapsed:>3} [{bar:24}] {wide_msg}",
            "",
        )
    }

    fn show(bar: ProgressBar, template: &str, label: &'static str) -> Self {
        if !bar.is_hidden() {
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            bar.set_style(style.progress_chars("=> "));
            bar.set_message(label);
            bar.enable_steady_tick(Duration::from_millis(200));
            if let Ok(mut shown) = SHOWN.lock() {
                *shown = Some(bar.downgrade());
            }
        }
        Self(bar)
    }

    /// A `total` of 0 is unknown, and leaves the bar empty.
    pub fn step(&self, task: &str, done: u64, total: u64) {
        self.0.update(|state| {
            state.set_len(total.max(1));
            state.set_pos(done.min(total));
        });
        self.0.set_message(task.to_owned());
    }

    pub fn advance(&self, bytes: u64) {
        self.0.inc(bytes);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// Runs `write` with the bar, if there is one, off the screen.
pub fn suspend<T>(write: impl FnOnce() -> T) -> T {
    match SHOWN
        .lock()
        .ok()
        .and_then(|shown| shown.as_ref()?.upgrade())
    {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
