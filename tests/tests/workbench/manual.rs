//! The manual's walk through the job works as written.

use std::fs;

use zici_tests::{Sandbox, workspace_root};

use super::{graded, read};

#[test]
fn every_command_of_the_walk_succeeds() {
    let sandbox = Sandbox::new();
    sandbox.copy_from_workspace("corpora/samples");
    sandbox.copy_from_workspace("examples/workbench");
    let page = fs::read_to_string(workspace_root().join("docs/workbench.md")).unwrap();
    let blocks: Vec<&str> = page
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert!(blocks.len() >= 6);
    for block in blocks {
        sandbox.shell(block).success();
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
