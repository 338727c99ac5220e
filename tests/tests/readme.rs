//! The README's commands work as written, and the manual's links lead somewhere.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use zici_tests::{Run, Sandbox, binary, workspace_root};

/// The lines of a page's shell blocks, without their comments.
fn commands(page: &str) -> Vec<String> {
    let text = fs::read_to_string(workspace_root().join(page)).unwrap();
    let blocks = text
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    blocks
        .flat_map(str::lines)
        .map(|line| line.split(" # ").next().unwrap().trim().to_owned())
        .collect()
}

#[test]
fn every_zici_command_of_the_readme_succeeds() {
    let sandbox = Sandbox::new();
    for sample in workspace_root()
        .join("corpora/samples")
        .read_dir()
        .unwrap()
        .map(Result::unwrap)
    {
        sandbox.write(
            Path::new("corpora/samples").join(sample.file_name()),
            fs::read(sample.path()).unwrap(),
        );
    }
    let commands = commands("README.md");
    let lines = commands.iter().filter_map(|line| {
        line.strip_prefix("zici ")
            .or(line.strip_prefix("cargo run --release -- "))
    });
    assert!(lines.clone().count() >= 8);
    for arguments in lines {
        let mut shell = Command::new("sh");
        shell
            .current_dir(sandbox.path(""))
            .env("ZICI", binary())
            .arg("-c");
        if arguments.starts_with("serve") {
            let mut server = shell
                .arg(format!("exec \"$ZICI\" {arguments} --port 0"))
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            let first_line = BufReader::new(server.stdout.take().unwrap()).lines().next();
            server.kill().unwrap();
            server.wait().unwrap();
            assert!(first_line.unwrap().unwrap().contains("http://"));
        } else {
            assert_ne!(
                Run::of(shell.arg(format!("\"$ZICI\" {arguments}")))
                    .success()
                    .stdout,
                "",
                "{arguments}"
            );
        }
    }
}

#[test]
fn the_chinese_readme_has_the_same_commands() {
    assert_eq!(commands("README.zh.md"), commands("README.md"));
}

#[test]
fn every_link_between_pages_has_its_file_and_heading() {
    let files =
        [workspace_root(), &workspace_root().join("docs")].map(|dir| dir.read_dir().unwrap());
    for page in files
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
    {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
            .filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.parent().unwrap().join(file)
            };
            assert!(target.exists(), "{}: {link}", page.display());
            if !heading.is_empty() {
                let anchor = |line: &str| {
                    line.trim_start_matches('#')
                        .trim()
                        .to_lowercase()
                        .replace(' ', "-")
                        .replace(['`', ',', '.'], "")
                };
                let has_heading = fs::read_to_string(target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading);
                assert!(has_heading, "{}: {link}", page.display());
            }
        }
    }
}
