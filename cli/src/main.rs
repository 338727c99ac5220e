//! The `zici` command.

fn main() {}
