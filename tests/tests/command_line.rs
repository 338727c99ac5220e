//! What every command shares: help, the manual page, completions and a quiet end.

use std::process::Stdio;

use zici_tests::{Run, Sandbox, zici};

fn help(path: &[String]) -> String {
    Run::of(zici().args(path).arg("--help")).success().stdout
}

/// Every command that does something, as its words after `zici`.
fn commands(path: Vec<String>) -> Vec<Vec<String>> {
    let help = help(&path);
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let below = listed
        .filter(|name| *name != "help")
        .flat_map(|name| commands([&path[..], &[name.into()]].concat()));
    Some(below.collect::<Vec<_>>())
        .filter(|below| !below.is_empty())
        .unwrap_or(vec![path])
}

#[test]
fn every_command_has_an_example_and_a_place_in_the_manual() {
    let (commands, manual) = (
        commands(Vec::new()),
        Run::of(zici().arg("man")).success().stdout,
    );
    assert!(commands.len() > 15);
    for path in commands {
        let name = format!("zici {}", path.join(" "));
        assert!(
            help(&path)
                .split_once("\nExample")
                .is_some_and(|(_, examples)| examples.contains(&name)),
            "{name}"
        );
        assert!(
            manual.contains(&format!("\n.SH \"{}\"\n", name.to_uppercase())),
            "{name}"
        );
    }
}

#[test]
fn bash_completes_commands() {
    let script = Run::of(zici().args(["completions", "bash"]))
        .success()
        .stdout;
    let ask = "COMP_WORDS=(zici sea); COMP_CWORD=1; _zici zici sea zici; echo \"${COMPREPLY[@]}\"";
    let run = Run::with_stdin(
        &mut std::process::Command::new("bash"),
        format!("{script}\n{ask}").as_bytes(),
    );
    assert_eq!(run.stdout, "search\n");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.txt",
        (0..20_000)
            .map(|line| format!("第{line}行\n"))
            .collect::<String>(),
    );
    sandbox
        .run(["index", "a.txt", "--lines", "-o", "index"])
        .success();
    for command in [
        "dump index",
        "dump index --json",
        "search index 行 -k 0",
        "search index 行 -k 0 --json",
        "extract a.txt",
        "analyze --input a.txt",
    ] {
        let mut child = sandbox
            .zici()
            .args(command.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(0), &b""[..]),
            "{command}"
        );
    }
}
