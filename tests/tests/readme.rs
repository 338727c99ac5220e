//! The commands of the README and the Chinese guide work as written, and the manual's links and
//! flags lead somewhere.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use zici_tests::{Run, Sandbox, binary, workspace_root};

/// The lines of a page's shell blocks, without their comments.
fn commands(page: &str) -> Vec<String> {
    let text = fs::read_to_string(workspace_root().join(page)).unwrap();
    blocks(&text)
        .filter(|(language, _)| *language == "sh")
        .flat_map(|(_, block)| block.lines())
        .map(|line| line.split(" # ").next().unwrap().trim().to_owned())
        .collect()
}

/// The manual's pages, and those at the root.
fn pages() -> Vec<PathBuf> {
    let folders = [workspace_root(), &workspace_root().join("docs")];
    let files = folders.into_iter().flat_map(|it| it.read_dir().unwrap());
    files
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

/// The language and the contents of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').unwrap())
}

#[test]
fn every_zici_command_of_the_readme_succeeds() {
    let sandbox = Sandbox::new();
    sandbox.copy_from_workspace("corpora/samples");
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
fn the_chinese_guide_runs_and_prints_what_it_shows() {
    let sandbox = Sandbox::new();
    sandbox.copy_from_workspace("corpora/samples");
    sandbox.copy_from_workspace("examples/workbench");
    sandbox.copy_from_workspace("examples/statistics");
    let page = fs::read_to_string(workspace_root().join("docs/guide.zh.md")).unwrap();
    assert!(blocks(&page).count() >= 10);
    for (language, block) in blocks(&page) {
        let (mut script, mut shown) = (String::new(), String::new());
        for line in block.split_inclusive('\n') {
            match line.strip_prefix("$ ") {
                None if language == "console" => shown += line,
                command => script += command.unwrap_or(line),
            }
        }
        let printed = sandbox.shell(&script).success().stdout;
        if language == "console" {
            assert_eq!(printed, shown, "{script}");
        }
    }
}

#[test]
fn every_command_that_a_page_shows_has_its_flags() {
    let (sandbox, mut checked) = (Sandbox::new(), 0);
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap().replace("\\\n", "");
        let lines = blocks(&text).flat_map(|(_, block)| block.lines());
        for line in lines.filter_map(|it| it.trim_start_matches("$ ").strip_prefix("zici ")) {
            let words = line.split_whitespace();
            let words: Vec<&str> = words.take_while(|it| !["#", "|"].contains(it)).collect();
            let depth = 1 + usize::from(["eval", "topic"].contains(&words[0]));
            let help = sandbox.run([&words[..depth], &["--help"]].concat());
            let help = help.success().stdout;
            let flags = words.iter().filter(|word| word.starts_with("--"));
            for flag in flags.filter_map(|flag| flag.split('=').next()) {
                let mut known = help.split([' ', '[', '\n']);
                assert!(known.any(|it| it == flag), "{}: {line}", page.display());
                checked += 1;
            }
        }
    }
    assert!(checked >= 50, "{checked}");
}

#[test]
fn the_readmes_list_every_page_of_the_manual() {
    for readme in ["README.md", "README.zh.md"] {
        let text = fs::read_to_string(workspace_root().join(readme)).unwrap();
        for page in pages() {
            let page = page.strip_prefix(workspace_root()).unwrap();
            let row = format!("]({}) | ", page.display());
            assert!(!page.starts_with("docs") || text.contains(&row), "{row}");
        }
    }
}

#[test]
fn every_link_between_pages_has_its_file_and_heading() {
    for page in pages() {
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
