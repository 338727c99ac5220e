//! The manual's walk through the job works as written.

use std::fs;
use std::process::Command;

use zici_tests::{Run, Sandbox, binary, workspace_root};

use super::{graded, read};

#[test]
fn every_command_of_the_walk_succeeds() {
    let sandbox = Sandbox::new();
    for folder in ["corpora/samples", "examples/workbench"] {
        for file in workspace_root()
            .join(folder)
            .read_dir()
            .unwrap()
            .map(Result::unwrap)
        {
            sandbox.write(
                std::path::Path::new(folder).join(file.file_name()),
                fs::read(file.path()).unwrap(),
            );
        }
    }
    let page = fs::read_to_string(workspace_root().join("docs/workbench.md")).unwrap();
    let blocks: Vec<&str> = page
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert!(blocks.len() >= 6);
    for block in blocks {
        let mut shell = Command::new("sh");
        shell.current_dir(sandbox.path("")).env("ZICI", binary());
        Run::of(
            shell
                .arg("-ec")
                .arg(format!("zici() {{ \"$ZICI\" \"$@\"; }}\n{block}")),
        )
        .success();
        if block.contains("zici pool") {
            // The step that is left to the reader: here a hit is relevant if it quotes the query.
            let quotes_query =
                |line: &str| Some((line.matches(line.split('"').nth(1)?).count() > 1).into());
            sandbox.write(
                "sheet.csv",
                graded(&read(&sandbox, "sheet.csv"), quotes_query),
            );
        }
    }
    assert!(read(&sandbox, "report.html").contains("where the document has"));
}
