//! Runs the real `zici` binary for the end-to-end tests in `tests/`.
//!
//! The binary is built on first use, in the tests' own profile. Set `ZICI_BINARY` to test another
//! one, such as a release build.

#![forbid(unsafe_code)]

mod authority;
mod browser;
mod served;
pub mod site;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

pub use authority::Authority;
pub use browser::{Browser, Scripts};
pub use served::{Answer, Served, eventually};

/// The path of the binary under test.
pub fn binary() -> &'static Path {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| match env::var_os("ZICI_BINARY") {
        // Tests run in `tests/`, but a relative path is meant from the workspace's root.
        Some(path) => workspace_root().join(path),
        None => build(),
    });
    &BINARY
}

/// The root of the source tree.
pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("tests/ is inside the workspace")
}

fn build() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(workspace_root())
        .args(["build", "-p", "zici", "--message-format=json"]);
    if !cfg!(debug_assertions) {
        cargo.arg("--release");
    }
    // Cargo sets these for the test. Build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        let prefixes = ["CARGO_PKG_", "CARGO_MANIFEST_"];
        if prefixes
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            cargo.env_remove(name);
        }
    }
    let built = Run::of(&mut cargo).success();
    let messages = built.json_lines();
    let binary = messages
        .iter()
        .find_map(|message| message["executable"].as_str());
    binary.expect("cargo names the binary that it built").into()
}

/// A command that runs the binary, to be given arguments and then spawned or passed to [`Run::of`].
pub fn zici() -> Command {
    Command::new(binary())
}

/// What a finished command printed, and how it ended.
#[derive(Debug)]
pub struct Run {
    /// The exit status, or `None` if a signal ended it.
    pub status: Option<i32>,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl Run {
    /// Runs the command to its end, with nothing on standard input.
    pub fn of(command: &mut Command) -> Self {
        Self::with_stdin(command, b"")
    }

    /// Runs the command to its end, feeding it `input`.
    pub fn with_stdin(command: &mut Command, input: &[u8]) -> Self {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().expect("the command starts");
        let mut stdin = child.stdin.take().expect("standard input is piped");
        let output = thread::scope(|scope| {
            // A command may rightly end without reading all of its input.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().expect("the command ends")
        });
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).expect("standard output is UTF-8"),
            stderr: String::from_utf8(output.stderr).expect("standard error is UTF-8"),
        }
    }

    /// Asserts that the exit status is `status`.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "stderr: {}\nstdout: {}",
            self.stderr,
            self.stdout
        );
        self
    }

    /// Asserts that the exit status is 0.
    #[track_caller]
    pub fn success(self) -> Self {
        self.exits(0)
    }

    /// Asserts that standard error mentions `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "{text:?} is not in stderr: {}",
            self.stderr
        );
        self
    }

    /// Standard output as JSON Lines.
    pub fn json_lines(&self) -> Vec<Value> {
        let parse = |line| serde_json::from_str(line).unwrap_or_else(|e| panic!("{e}: {line}"));
        self.stdout.lines().map(parse).collect()
    }

    /// Standard output as one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        let mut lines = self.json_lines();
        assert_eq!(
            lines.len(),
            1,
            "stderr: {}\nstdout: {}",
            self.stderr,
            self.stdout
        );
        lines.remove(0)
    }
}

/// A temporary directory to write input in and run the binary from.
pub struct Sandbox(TempDir);

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    /// Makes an empty directory, which is removed on drop.
    pub fn new() -> Self {
        Self(TempDir::new().expect("a temporary directory can be made"))
    }

    /// The absolute path of `name` in the directory.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and any directories above it.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("it is in the sandbox")).expect("mkdir works");
        fs::write(&path, contents).expect("the file can be written");
        path
    }

    /// Copies the files of a folder of the source tree to the same path here.
    pub fn copy_from_workspace(&self, folder: &str) {
        let files = workspace_root().join(folder).read_dir();
        for file in files.expect("the folder exists") {
            let file = file.expect("the folder can be listed");
            let contents = fs::read(file.path()).expect("the file can be read");
            self.write(Path::new(folder).join(file.file_name()), contents);
        }
    }

    /// Runs a shell script here until a command fails. In it, `zici` is the binary under test.
    pub fn shell(&self, script: &str) -> Run {
        let mut shell = Command::new("sh");
        shell.current_dir(self.0.path()).env("ZICI", binary());
        let script = format!("zici() {{ \"$ZICI\" \"$@\"; }}\n{script}");
        Run::of(shell.arg("-ec").arg(script))
    }

    /// [`zici`], with this as its working directory.
    pub fn zici(&self) -> Command {
        let mut command = zici();
        command.current_dir(self.0.path());
        command
    }

    /// Runs `zici ARGS` here, to its end.
    pub fn run<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Run {
        Run::of(self.zici().args(args))
    }
}
