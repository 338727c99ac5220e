//! Ctrl+C, a hang-up or a plain `kill` ends the process as usual, but not before its temporary
//! files are gone: they hold the user's text.

use libc::{SIGHUP, SIGINT, SIGTERM, c_int};
use signal_hook::iterator::Signals;

pub fn tidy_up_when_stopped() {
    if let Err(error) = watch() {
        crate::output::warn(format_args!(
            "temporary files will outlast a signal: {error}"
        ));
    }
}

fn watch() -> std::io::Result<()> {
    let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter();
    let mut signals = Signals::new(heeded.filter(|&signal| !is_ignored(signal)))?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            zici_base::remove_temporary_files_and(|| {
                _ = signal_hook::low_level::emulate_default_handler(signal);
            });
        }
    })?;
    Ok(())
}

/// `nohup` and a script's `&` start a program so, and mean it to go on.
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: a `sigaction` is plain data, for which all zeros is a valid value.
    let mut current: libc::sigaction = unsafe { std::mem::zeroed() };
    // SAFETY: with a null action the call changes nothing, and writes only to `current`.
    unsafe { libc::sigaction(signal, std::ptr::null(), &raw mut current) };
    current.sa_sigaction == libc::SIG_IGN
}
