//! The whole job, from the driver: plan, run the stages, join the shards and publish.

use std::path::PathBuf;

use zici_corpora::{Reading, Readings, Rules, list};
use zici_index::{Summary, parts};
use zici_pipeline::{IngestError, InputRecord};

use super::files::Files;
use super::host::Host;
use super::output::Output;
use super::plan::{self, Plan};
use super::reduce::Reduced;
use crate::error::{At, Result};
use crate::event::Event;
use crate::location::{Location, child};
use crate::{Job, Notice, Report};

pub(super) fn run(host: &Host, job: &Job) -> Result<()> {
    match build(host, job) {
        Ok(report) => host.print(&Event::Summary(report)),
        Err(error) => host.print(&Event::Error(error.to_string())).and(Err(error)),
    }
}

fn build(host: &Host, job: &Job) -> Result<Report> {
    let is_local = |path: &String| matches!(Location::of(path), Location::Local(_));
    if job.paths.iter().any(is_local) {
        // Ids are paths as they were typed.
        std::env::set_current_dir(&job.directory).at(&job.directory)?;
    }
    // First, so that a walk knows the output for an index and passes over it.
    let mut output = Output::claim(host, job)?;
    let paths = job.paths.iter().map(|path| match Location::of(path) {
        Location::Local(path) => path.to_owned(),
        Location::Remote(uri) => uri.into(),
    });
    let (paths, files) = (paths.collect::<Vec<PathBuf>>(), Files::new(host));
    let given = Reading::new(&paths, &job.read, &[], &files);
    let listing = list(&paths, &Rules::new(&Readings::default(), &given)?, &files)?;
    output.cover(&listing, files.has_private.get())?;
    let Plan {
        tasks,
        bytes,
        mut notes,
    } = plan::make(host, job, &listing)?;

    let mut results = Vec::new();
    if !tasks.is_empty() {
        host.print(&Event::Notice(Notice::Started(bytes)))?;
        let partitions = job.shards as usize + 1;
        let share = Notice::Advanced(bytes / (tasks.len() + partitions) as u64);
        let settings = [partitions.to_string(), Event::Notice(share).to_line()];
        results = host.stages("build", &settings, &tasks)?;
    }

    let (mut total, mut manifests) = (Summary::default(), Vec::new());
    for result in results {
        match result {
            Reduced::Notes(read) => notes.append(read),
            Reduced::Shard {
                manifest,
                summary,
                outcomes,
            } => {
                manifests.push(manifest);
                notes.outcomes.append(outcomes);
                total.documents += summary.documents;
                total.added += summary.added;
                total.replaced += summary.replaced;
                total.bytes += summary.bytes;
            }
        }
    }
    notes.triage.conclude(&job.read);
    let report = Report::new(total, &mut notes.triage, &notes.outcomes);
    for warning in notes.triage.take_warnings() {
        host.print(&Event::Notice(Notice::Input(warning)))?;
    }
    notes.triage.require_documents()?;
    if !job.force
        && let Some(hazard) = output.hazard(&given, &notes.outcomes)?
    {
        return Err(IngestError::NeedsForce(hazard).into());
    }
    let inputs = InputRecord::of(given).encode(output.local_path());
    let (manifest, name) = parts::join(manifests.iter().map(String::as_bytes), &inputs)?;
    host.write(&child(&job.output, &name), &inputs)?;
    output.publish(&manifest)?;
    Ok(report)
}
