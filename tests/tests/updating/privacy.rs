//! Private text stays private.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Stdio};

use zici_tests::{Run, Sandbox, eventually};

use crate::support::*;

fn mode(path: impl AsRef<Path>) -> u32 {
    path.as_ref().metadata().unwrap().permissions().mode() & 0o777
}

/// What the group and others may do to the index or any of its files.
fn openness(sandbox: &Sandbox, index: &str) -> u32 {
    let files = sandbox.path(index).read_dir().unwrap();
    files.fold(mode(sandbox.path(index)), |all, file| {
        all | mode(file.unwrap().path())
    }) & 0o077
}

#[test]
fn a_link_out_of_the_given_paths_is_named_and_not_read() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/a.txt", "甲的");
    sandbox.write("notes/.store/b", "乙的");
    sandbox.write("notes/secret.txt", "密的");
    sandbox.write("home/key.txt", "钥匙的");
    for (target, link) in [
        ("../home", "folder"),
        ("../home/key.txt", "file.txt"),
        ("a.txt", "again.txt"),
        (".store/b", "b.txt"),
        ("secret.txt", "plain.txt"),
        (".", "loop"),
    ] {
        symlink(target, sandbox.path("notes").join(link)).unwrap();
    }
    let built = zici(&sandbox, "index notes -o index --strict --glob !secret*");
    built
        .success()
        .says("notes/folder")
        .says("notes/file.txt")
        .says("--follow");
    assert_eq!(
        listed(&sandbox, "index"),
        ["notes/a.txt=甲的", "notes/b.txt=乙的"]
    );
    assert!(!zici(&sandbox, "extract notes").stdout.contains("钥匙"));

    zici(&sandbox, "add index notes --follow").success();
    zici(&sandbox, "add index notes --sync").success();
    let texts: Vec<_> = documents(&sandbox, "index").into_values().collect();
    assert_eq!(texts, ["甲的", "乙的", "钥匙的"]);
}

#[test]
fn an_index_is_no_more_open_than_its_sources() {
    let sandbox = Sandbox::new();
    for (name, mode) in [
        ("open/a.txt", 0o644),
        ("group.txt", 0o640),
        ("own.txt", 0o600),
        ("closed/inner/a.txt", 0o644),
    ] {
        fs::set_permissions(sandbox.write(name, "我的"), Permissions::from_mode(mode)).unwrap();
    }
    for (name, mode) in [
        ("open", 0o755),
        ("closed", 0o700),
        ("index", 0o755),
        ("second", 0o755),
    ] {
        fs::create_dir_all(sandbox.path(name)).unwrap();
        fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
    }
    zici(&sandbox, "index open -o index").success();
    assert_eq!(mode(sandbox.path("index")), 0o755);
    zici(&sandbox, "add index group.txt").success();
    assert_eq!(
        (
            mode(sandbox.path("index")),
            openness(&sandbox, "index") & 0o007
        ),
        (0o750, 0)
    );
    zici(&sandbox, "add index own.txt").success();
    zici(&sandbox, "merge index").success();
    zici(&sandbox, "index index -o copy").success();
    zici(&sandbox, "index closed/inner -o second").success();
    let mut redirected = sandbox.zici();
    redirected.stdin(fs::File::open(sandbox.path("own.txt")).unwrap());
    assert!(
        redirected
            .args(["index", "-", "-o", "third"])
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(openness(&sandbox, "third"), 0);
    assert_eq!(
        ["index", "copy", "second"].map(|index| openness(&sandbox, index)),
        [0; 3]
    );
}

#[test]
fn a_temporary_index_is_private_and_does_not_outlast_a_signal() {
    for (signal, name) in [
        (libc::SIGINT, "-INT"),
        (libc::SIGTERM, "-TERM"),
        (libc::SIGHUP, "-HUP"),
    ] {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("tmp")).unwrap();
        let mut command = sandbox.zici();
        command
            .args(["search", "-", "的"])
            .env("TMPDIR", sandbox.path("tmp"));
        let heed = move || {
            // SAFETY: `signal` may be called between fork and exec.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
            Ok(())
        };
        // SAFETY: the closure makes only that call. A background job's SIGINT is otherwise ignored.
        let mut search = unsafe { command.pre_exec(heed) }
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = search.stdin.take().unwrap();
        input.write_all("我的".as_bytes()).unwrap();
        let folder = || {
            sandbox
                .path("tmp")
                .read_dir()
                .unwrap()
                .next()
                .map(|entry| entry.unwrap().path())
        };
        eventually("the index is begun", || {
            folder().is_some_and(|folder| folder.join("zici.index").exists())
        });
        assert_eq!(mode(folder().unwrap()), 0o700);
        Run::of(Command::new("kill").args([name, &search.id().to_string()])).success();
        assert_eq!(search.wait().unwrap().signal(), Some(signal));
        assert_eq!(folder(), None);
    }
}
