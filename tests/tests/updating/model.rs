//! Random histories of a file system and of commands, against a model of what the index must hold.
//! `ZICI_HISTORIES=200` runs more of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use zici_tests::{Run, Sandbox};

use crate::support::*;

/// Two have one name, so their files' ids clash when each is typed from its parent.
const FOLDERS: [&str; 3] = ["a/notes", "b/notes", "c/logs"];
const LOGS: usize = 2;
/// The empty name stands for one in GBK.
const TEXT_FILES: [&str; 3] = ["README.md", "secret.txt", ""];
const FILES: [&str; 6] = [
    "README.md",
    "secret.txt",
    "",
    "one.csv",
    "two.csv",
    "rows.jsonl",
];

/// A folder and a name.
type Place = (usize, &'static str);
/// What a document is known by in its file, and its text, which no other has.
type Entry = (String, String);

#[derive(Clone, Default)]
struct File {
    entries: Vec<Entry>,
    /// Text turns binary, and JSON Lines loses its first record.
    is_damaged: bool,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    lines: bool,
    no_secrets: bool,
}

#[derive(Clone, Default)]
struct IndexModel {
    documents: BTreeMap<Place, Vec<Entry>>,
    piped: BTreeMap<String, String>,
    flags: [Flags; 3],
}

struct World {
    sandbox: Sandbox,
    random: Rng,
    /// Holds the folders and the index.
    base: String,
    files: BTreeMap<Place, File>,
    /// Makes each line of a text file a document: `--lines`, or passages that hold just one.
    by_line: &'static str,
    index: IndexModel,
    texts: usize,
    log: Vec<String>,
}

impl World {
    fn text(&mut self) -> String {
        self.texts += 1;
        format!("第{:03}的", self.texts)
    }

    fn folder(&self, folder: usize) -> PathBuf {
        self.sandbox.path(&self.base).join(FOLDERS[folder])
    }

    fn path(&self, (folder, name): Place) -> PathBuf {
        self.folder(folder).join(if name.is_empty() {
            gbk_name(0)
        } else {
            name.into()
        })
    }

    fn change_a_file(&mut self) {
        let folder = self.random.usize(..FOLDERS.len());
        let names = if folder == LOGS {
            &TEXT_FILES[..]
        } else {
            &FILES[..]
        };
        let place = (folder, *self.random.choice(names).unwrap());
        let mut file = self.files.remove(&place).unwrap_or_default();
        let len = file.entries.len();
        file.is_damaged = false;
        match self.random.usize(..6) {
            _ if len == 0 => {}
            0 => return fs::remove_file(self.path(place)).unwrap(),
            1 => file.is_damaged = !place.1.ends_with(".csv"),
            2 => {
                let last = file.entries[len - 1].0.clone();
                file.entries.retain(|(key, _)| *key != last);
            }
            3 => file.entries[self.random.usize(..len)].1 = self.text(),
            _ => self.append(&mut file, place.1),
        }
        while file.entries.len() < 2 {
            self.append(&mut file, place.1);
        }
        let texts: Vec<_> = file.entries.iter().map(|(_, text)| text.as_str()).collect();
        let bytes = match place.1 {
            "rows.jsonl" if file.is_damaged => {
                [&[0; 1024], &records(&file.entries).as_bytes()[9..]].concat()
            }
            "rows.jsonl" => records(&file.entries).into(),
            "one.csv" | "two.csv" => table(&texts).into(),
            _ if file.is_damaged => [0, 1, 2, 0, 0, 0, 255, 3].repeat(99),
            _ => texts.join("\n").into(),
        };
        self.sandbox.write(self.path(place), bytes);
        self.log.push(format!(
            "{place:?}: {:?}, damaged: {}",
            file.entries, file.is_damaged
        ));
        self.files.insert(place, file);
    }

    fn append(&mut self, file: &mut File, name: &str) {
        let text = self.text();
        let key = match (name, file.entries.last()) {
            ("rows.jsonl", Some((id, _))) if self.random.bool() => id.clone(),
            ("rows.jsonl", _) => format!("r{}", self.texts),
            _ => (file.entries.len() + 1).to_string(),
        };
        file.entries.push((key, text));
    }

    fn empty_a_folder(&mut self) {
        let folder = self.random.usize(..FOLDERS.len());
        self.files.retain(|place, _| place.0 != folder);
        fs::remove_dir_all(self.folder(folder)).ok();
        if self.random.bool() {
            fs::create_dir_all(self.folder(folder)).unwrap();
            std::os::unix::fs::symlink(
                self.sandbox.path("outside"),
                self.folder(folder).join("link"),
            )
            .unwrap();
        }
        self.log.push(format!("emptied {folder}"));
    }

    /// What reading a file gives.
    fn read(place: Place, file: &File, flags: Flags) -> Vec<Entry> {
        let is_text = TEXT_FILES.contains(&place.1);
        match file.is_damaged {
            true if is_text => Vec::new(),
            true => file.entries[1..].to_vec(),
            false if is_text && !flags.lines => {
                let texts: Vec<_> = file.entries.iter().map(|(_, text)| text.as_str()).collect();
                vec![(String::new(), texts.join(" "))]
            }
            false => file.entries.clone(),
        }
    }

    /// The index after a command, or `None` if the command must fail.
    fn foresee(
        &self,
        command: &str,
        folder: usize,
        given: Flags,
        force: bool,
    ) -> Option<IndexModel> {
        let mut index = if command == "index" {
            IndexModel::default()
        } else {
            self.index.clone()
        };
        let flags = &mut index.flags[folder];
        (flags.lines, flags.no_secrets) = (
            flags.lines | given.lines,
            flags.no_secrets | given.no_secrets,
        );
        let (flags, is_sync) = (*flags, command == "sync");
        let had = |place: &Place| {
            self.index
                .documents
                .get(place)
                .is_some_and(|old| !old.is_empty())
        };
        let (mut read, mut dropped, mut has_unread, mut has_damaged) = (0, 0, false, false);
        for place in FILES.map(|name| (folder, name)) {
            let old = index.documents.entry(place).or_default();
            let Some(file) = self.files.get(&place) else {
                dropped += if is_sync {
                    std::mem::take(old).len()
                } else {
                    0
                };
                continue;
            };
            if flags.no_secrets && place.1 == "secret.txt" {
                continue;
            }
            let new = Self::read(place, file, flags);
            read += new.len();
            has_damaged |= file.is_damaged;
            has_unread |= new.is_empty() && had(&place);
            let is_whole = is_sync && !file.is_damaged;
            old.retain(|entry| {
                !is_whole && !new.contains(entry) && !new.iter().any(|(key, _)| *key == entry.0)
                    || file.is_damaged && *entry == file.entries[0]
            });
            old.extend(new);
        }
        let is_unknown =
            !self.folder(folder).exists() && !FILES.iter().any(|name| had(&(folder, name)));
        let fails = match command {
            "sync" => is_unknown || read == 0 && (has_damaged || dropped > 0 && !force),
            "index" => read == 0 || has_unread && !force,
            _ => read == 0,
        };
        (!fails).then_some(index)
    }

    fn run(&mut self, directory: PathBuf, arguments: String, input: &str) -> Run {
        self.log
            .push(format!("in {}: zici {arguments}", directory.display()));
        let mut command = self.sandbox.zici();
        Run::with_stdin(
            command.current_dir(directory).args(arguments.split(' ')),
            input.as_bytes(),
        )
    }

    fn read_a_folder(&mut self, command: &str) {
        let folder = self.random.usize(..FOLDERS.len());
        // Among twins, which one an edit replaces is known only while none is stale or unread.
        let rows = (folder, "rows.jsonl");
        if let Some(file) = self.files.get(&rows).filter(|file| file.is_damaged) {
            let known = self.index.documents.get(&rows).into_iter().flatten();
            if known
                .filter(|(key, _)| *key == file.entries[0].0)
                .any(|entry| !file.entries.contains(entry))
            {
                return;
            }
        }
        let given = Flags {
            lines: folder == LOGS && self.random.bool(),
            no_secrets: self.random.usize(..5) == 0,
        };
        let (force, is_dry) = (
            self.random.usize(..4) == 0,
            command == "sync" && self.random.usize(..6) == 0,
        );
        let (base, path) = (self.sandbox.path(&self.base), self.folder(folder));
        let (directory, typed) = match self.random.usize(..3) {
            0 => (base.clone(), format!("./{}/", FOLDERS[folder])),
            1 => (
                path.parent().unwrap().to_owned(),
                FOLDERS[folder][2..].to_owned(),
            ),
            _ => (self.sandbox.path(""), path.display().to_string()),
        };
        let index = base.join("index").display().to_string();
        let mut arguments = match command {
            "index" => format!(
                "index {typed} -o {index} --shards {}",
                self.random.usize(1..4)
            ),
            "sync" => format!("add {index} {typed} --sync"),
            _ => format!("add {index} {typed}"),
        };
        let small = self.random.bool();
        for (is_set, flag) in [
            (given.lines, self.by_line),
            (given.no_secrets, " --glob !secret*"),
            (force, " --force"),
            (is_dry, " --dry-run"),
            (small, " --memory 1K"),
        ] {
            arguments += if is_set { flag } else { "" };
        }
        let (foreseen, ran) = (
            self.foresee(command, folder, given, force),
            self.run(directory, arguments, ""),
        );
        if !is_dry {
            let status = if foreseen.is_some() { 0 } else { 2 };
            assert_eq!(
                ran.status,
                Some(status),
                "{}\n{}",
                self.log.join("\n"),
                ran.stderr
            );
            self.index = foreseen.unwrap_or_else(|| self.index.clone());
        }
    }

    fn pipe(&mut self) {
        let text = self.text();
        let (key, input) = match self.random.usize(..4) {
            0 => (text.clone(), text.clone()),
            1 => (text.clone(), format!("{{\"text\":\"{text}\"}}")),
            id => (format!("p{id}"), records(&[(format!("p{id}"), &text)])),
        };
        self.run(self.sandbox.path(&self.base), "add index -".into(), &input)
            .success();
        self.index.piped.insert(key, text);
    }

    /// The id of each text.
    fn ids(&self) -> BTreeMap<String, String> {
        let documents = documents(&self.sandbox, &format!("{}/index", self.base));
        let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let ids: BTreeMap<_, _> = (documents
            .iter()
            .map(|(id, text)| (spaced(text), id.clone())))
        .collect();
        assert_eq!(
            ids.len(),
            documents.len(),
            "a text is there twice\n{}",
            self.log.join("\n")
        );
        ids
    }

    fn step(&mut self, before: &BTreeMap<String, String>) -> BTreeMap<String, String> {
        for _ in 0..self.random.usize(..4) {
            self.change_a_file();
        }
        let (base, choice) = (self.sandbox.path(&self.base), self.random.usize(..20));
        match choice {
            0 => self.read_a_folder("index"),
            1 => self.empty_a_folder(),
            2 => {
                self.base += "m";
                fs::rename(base, self.sandbox.path(&self.base)).unwrap();
            }
            3 => _ = self.run(base, "merge index".into(), "").success(),
            4 | 5 => self.pipe(),
            6 if !before.is_empty() => {
                let (text, id) = before
                    .iter()
                    .nth(self.random.usize(..before.len()))
                    .unwrap();
                self.run(base, format!("delete index -- {id}"), "")
                    .success();
                self.index.piped.retain(|_, other| other != text);
                (self.index.documents.values_mut())
                    .for_each(|old| old.retain(|(_, other)| other != text));
            }
            7..12 => self.read_a_folder("add"),
            _ => self.read_a_folder("sync"),
        }
        let (after, log) = (self.ids(), self.log.join("\n"));
        let stored = self
            .index
            .documents
            .values()
            .flatten()
            .map(|(_, text)| text);
        let expected: BTreeSet<_> = stored.chain(self.index.piped.values()).collect();
        assert_eq!(after.keys().collect::<BTreeSet<_>>(), expected, "{log}");
        for (text, id) in before.iter().filter(|_| choice != 0) {
            assert_eq!(
                after.get(text).unwrap_or(id),
                id,
                "{text} has changed its id\n{log}"
            );
        }
        after
    }
}

#[test]
fn the_index_holds_what_the_model_does_and_documents_keep_their_ids() {
    let histories = std::env::var("ZICI_HISTORIES").map_or(8, |count| count.parse().unwrap());
    for seed in 0..histories {
        let mut world = World {
            sandbox: Sandbox::new(),
            random: Rng::with_seed(seed),
            base: "base".into(),
            files: BTreeMap::new(),
            by_line: [" --lines", " --passages 6"][seed as usize % 2],
            index: IndexModel::default(),
            texts: 0,
            log: vec![format!("seed {seed}")],
        };
        world.sandbox.write("outside/key.txt", "钥匙的");
        (0..FOLDERS.len()).for_each(|folder| fs::create_dir_all(world.folder(folder)).unwrap());
        piped(&world.sandbox, "index - -o base/index", "首的").success();
        world.index.piped.insert("-".into(), "首的".into());
        (0..12).for_each(|_| world.change_a_file());
        (0..40).fold(BTreeMap::new(), |ids, _| world.step(&ids));
    }
}
