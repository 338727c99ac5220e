//! The whole job, from the driver: plan, run the stages, join the shards and publish.

use zici_index::parts;

use super::host::Host;
use super::output::Output;
use super::plan::{self, Plan};
use super::reduce::Reduced;
use crate::error::{At, Result};
use crate::event::Event;
use crate::location::Location;
use crate::{Job, Notice, Report};

pub(super) fn run(host: &Host, job: &Job) -> Result<()> {
    match build(host, job) {
        Ok(report) => host.print(&Event::Summary(report)),
        Err(error) => host.print(&Event::Error(error.to_string())).and(Err(error)),
    }
}

fn build(host: &Host, job: &Job) -> Result<Report> {
    let mut locations = job.paths.iter().map(|path| Location::of(path));
    if locations.any(|location| matches!(location, Location::Local(_))) {
        // Ids are paths as they were typed.
        std::env::set_current_dir(&job.directory).at(&job.directory)?;
    }
    // First, so that a walk knows the output for an index and passes over it.
    let mut output = Output::claim(host, Location::of(&job.output))?;
    let Plan {
        tasks,
        bytes,
        mut notes,
    } = plan::make(host, job)?;

    let mut results = Vec::new();
    if !tasks.is_empty() {
        host.print(&Event::Notice(Notice::Started(bytes)))?;
        let partitions = job.shards as usize + 1;
        let share = Notice::Advanced(bytes / (tasks.len() + partitions) as u64);
        let settings = [partitions.to_string(), Event::Notice(share).to_line()];
        results = host.stages("build", &settings, &tasks)?;
    }

    let (mut total, mut manifests) = (Report::default(), Vec::new());
    for result in results {
        match result {
            Reduced::Notes(read) => notes.append(read),
            Reduced::Shard { manifest, report } => {
                manifests.push(manifest);
                total.documents += report.documents;
                total.replaced += report.replaced;
                total.bytes += report.bytes;
            }
        }
    }
    total.skipped = notes.skipped;
    for warning in notes.warnings.drain(..) {
        host.print(&Event::Notice(Notice::Input(warning)))?;
    }
    if manifests.is_empty() {
        return Err(notes.nothing_read().into());
    }
    output.publish(&parts::join(manifests.iter().map(String::as_bytes))?)?;
    Ok(total)
}
