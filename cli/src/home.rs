//! The flag of every command that works on topics.

use std::env;
use std::path::PathBuf;

use anyhow::Context;
use zici_crawl::Home;

#[derive(clap::Args)]
pub struct HomeArgs {
    /// The directory that holds the topics [default: $ZICI_HOME, or ~/.zici]
    #[arg(long, value_name = "DIR", global = true)]
    home: Option<PathBuf>,
}

impl HomeArgs {
    pub fn is_given(&self) -> bool {
        self.home.is_some()
    }

    pub fn open(&self) -> anyhow::Result<Home> {
        let from_environment = || env::var_os("ZICI_HOME").filter(|dir| !dir.is_empty());
        let dir = (self.home.clone())
            .or_else(|| from_environment().map(PathBuf::from))
            .or_else(|| Some(env::home_dir()?.join(".zici")))
            .context("cannot tell where your home directory is; give --home DIR")?;
        Ok(Home::open(dir)?)
    }
}
