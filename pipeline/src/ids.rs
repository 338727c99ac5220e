//! Which id does each document get? `docs/index.md` states the rules, under "Ids".
//!
//! Nothing is replaced but by a later version of itself. Whatever else claims an id that is taken
//! becomes a *twin*, under a qualified id that it then keeps.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_128_with_seed;
use zici_base::IdKind;
use zici_corpora::{Document, Duplicates, path_of};
use zici_index::{Holder, QualifiedId, Register};

use crate::files::Files;
use crate::{Clash, IngestError};

/// In a larger family, a new record is not compared with other files' twins: each would be
/// compared with all. At worst it is then kept twice.
const MAX_COMPARED_TWINS: usize = 4096;

type Result<T> = std::result::Result<T, IngestError>;

/// What a document is to the index.
pub(crate) enum Naming {
    /// This command has already given it.
    Repeated,
    Unchanged,
    Replaces,
    New,
    Qualified(Box<Clash>),
}

enum Choice<'a> {
    /// The id that it claimed, which nobody has.
    Free,
    /// The id of the document that it is, or is a version of.
    Held(Holder<'a>),
    Twin,
}

/// The last commit's twins of one id, from the file being read.
#[derive(Default)]
struct OwnTwins {
    by_content: HashMap<u64, String>,
    /// Ids and content hashes, by line.
    in_order: VecDeque<(String, u64)>,
}

pub(crate) struct Namer {
    pub files: Files,
    /// For documents that come from no listed file.
    duplicates: Duplicates,
    /// Hashes of the claimed id and the content of each twin that this command has given.
    given_twins: HashSet<u128>,
    /// Of one source, and only families large enough that looking them up again would be slow.
    own_twins: (String, HashMap<String, OwnTwins>),
    outdated: Vec<String>,
}

impl Namer {
    pub fn new(files: Files, duplicates: Duplicates) -> Self {
        Self {
            files,
            duplicates,
            given_twins: HashSet::new(),
            own_twins: Default::default(),
            outdated: Vec::new(),
        }
    }

    /// Twins whose records have since replaced the holders of their ids.
    pub fn take_outdated(&mut self) -> Vec<String> {
        std::mem::take(&mut self.outdated)
    }

    /// Settles and reserves the id of the next document in the input, whose content has `hash`.
    pub fn name(
        &mut self,
        document: &mut Document<'_>,
        hash: u64,
        register: &mut Register<'_>,
    ) -> Result<Naming> {
        let holder = register.holder(&document.id)?;
        let record = xxh3_128_with_seed(document.id.as_bytes(), hash);
        let is_repeat = |holder: &Holder<'_>| holder.is_reserved && holder.has_content(hash);
        if holder.as_ref().is_some_and(is_repeat) || self.given_twins.contains(&record) {
            return Ok(Naming::Repeated);
        }
        let duplicates = (self.files.duplicates(&document.source)).unwrap_or(self.duplicates);
        let choice = match (document.id_kind, duplicates) {
            (IdKind::Place, _) => {
                self.choose_for_place(document, hash, holder.clone(), register)?
            }
            (_, Duplicates::Replace) => {
                let twins = self.own_twins(document, register)?.in_order;
                self.outdated.extend(twins.into_iter().map(|(id, _)| id));
                holder.clone().map_or(Choice::Free, Choice::Held)
            }
            _ => self.choose(document, hash, holder.clone(), register)?,
        };
        let naming = match choice {
            Choice::Free => Naming::New,
            Choice::Held(held) if held.is_reserved => Naming::Replaces,
            Choice::Held(held) => self.succeed(&held, document, hash),
            Choice::Twin => qualify(document, hash, holder, register)?,
        };
        if let (Naming::Qualified(clash), Duplicates::Error) = (&naming, duplicates) {
            return Err(IngestError::Clash(clash.cause()));
        }
        if record != xxh3_128_with_seed(document.id.as_bytes(), hash) {
            self.given_twins.insert(record);
        }
        register.reserve(&document.id, hash);
        Ok(naming)
    }

    /// Gives the document the id of a committed one.
    fn succeed(&mut self, held: &Holder<'_>, document: &mut Document<'_>, hash: u64) -> Naming {
        let is_unchanged = held.has_content(hash)
            && (held.source == document.source || self.stays_with_its_file(held, document, hash));
        if is_unchanged && held.source != document.source {
            document.source = held.source.to_string().into();
        }
        if held.id != document.id {
            document.id = held.id.to_owned().into();
        }
        match is_unchanged {
            true => Naming::Unchanged,
            false => Naming::Replaces,
        }
    }

    /// For a record that two files hold alike: whether the first keeps the document. Otherwise the
    /// record has moved.
    fn stays_with_its_file(&mut self, held: &Holder<'_>, record: &Document<'_>, hash: u64) -> bool {
        if self.files.is_listed(&held.source) {
            return self.files.offers_record(&held.source, &record.id, hash);
        }
        path_of(&held.source).is_file()
            && !self.files.leaving.contains(&*held.source)
            && (record.source.is_empty() || self.is_row_number(record))
    }

    fn is_row_number(&mut self, record: &Document<'_>) -> bool {
        passage_of(&record.id).0.parse::<u64>().is_ok()
            && self.files.numbers_its_rows(&record.source)
    }

    /// Whether the committed document came from this file, or from one that a sync is dropping.
    fn is_own_or_leaving(&self, held: &Holder<'_>, source: &str) -> bool {
        // Under a link that was followed, a source is not canonical.
        let real = |source| path_of(source).canonicalize().ok();
        let has_same_name = Path::new(&*held.source).file_name() == Path::new(source).file_name();
        held.source == source
            || self.files.leaving.contains(&*held.source)
            || has_same_name && real(source).is_some_and(|own| Some(own) == real(&held.source))
    }

    /// For a document with no id of its own.
    fn choose_for_place<'a>(
        &mut self,
        document: &Document<'_>,
        hash: u64,
        holder: Option<Holder<'a>>,
        register: &Register<'a>,
    ) -> Result<Choice<'a>> {
        let (source, is_file) = (&*document.source, !document.source.is_empty());
        if is_file && holder.as_ref().is_none_or(|held| held.source != source) {
            let twins = register.twins(&document.id, "", usize::MAX)?;
            if let Some(own) = twins.into_iter().find(|twin| twin.source == source) {
                return Ok(Choice::Held(own));
            }
        }
        let is_another_file = |held: &Holder<'_>| {
            Path::new(&*held.source).file_name() == Path::new(source).file_name()
                && path_of(&held.source).is_file()
        };
        Ok(match holder {
            None => Choice::Free,
            Some(held) if held.is_reserved => Choice::Twin,
            Some(held) if is_file && self.is_own_or_leaving(&held, source) => Choice::Held(held),
            Some(held) if held.has_content(hash) && !is_another_file(&held) => Choice::Held(held),
            Some(_) => Choice::Twin,
        })
    }

    /// For a record with an id of its own: the document that it is, or else the one it updates.
    fn choose<'a>(
        &mut self,
        record: &Document<'_>,
        hash: u64,
        holder: Option<Holder<'a>>,
        register: &Register<'a>,
    ) -> Result<Choice<'a>> {
        let is_free = holder.is_none();
        let holder = holder.filter(|held| !held.is_reserved);
        let always_updates = record.source.is_empty();
        if let Some(held) = holder
            .clone()
            .filter(|held| always_updates || held.has_content(hash))
        {
            return Ok(Choice::Held(held));
        }
        let mut own = self.own_twins(record, register)?;
        let has_twins = !own.by_content.is_empty();
        let mut found = match own.by_content.get(&hash) {
            Some(id) => register.holder(id)?,
            None => (register
                .twins(&record.id, "", MAX_COMPARED_TWINS)?
                .into_iter())
            .find(|twin| twin.has_content(hash)),
        };
        // Among twins, one whose record is still in the file waits for that record.
        let mut is_awaited =
            |hash| has_twins && self.files.offers_record(&record.source, &record.id, hash);
        found = found.or(holder
            .clone()
            .filter(|held| held.source == record.source && !is_awaited(held.hash)));
        while found.is_none()
            && let Some((id, hash)) = own.in_order.pop_front()
        {
            found = register
                .holder(&id)?
                .filter(|twin| !twin.is_reserved && !is_awaited(hash));
        }
        if own.by_content.len() > 1 {
            self.own_twins.1.insert(record.id.to_string(), own);
        }
        Ok(match (found, holder) {
            (Some(found), _) => Choice::Held(found),
            (_, Some(held)) if held.source != record.source && self.updates(record, &held) => {
                Choice::Held(held)
            }
            _ if is_free => Choice::Free,
            _ => Choice::Twin,
        })
    }

    fn own_twins(&mut self, record: &Document<'_>, register: &Register<'_>) -> Result<OwnTwins> {
        if self.own_twins.0 != record.source {
            self.own_twins = (record.source.to_string(), HashMap::new());
        }
        if let Some(known) = self.own_twins.1.remove(&*record.id) {
            return Ok(known);
        }
        let mut own = OwnTwins::default();
        for twin in register.twins(&record.id, &record.source_name, usize::MAX)? {
            if twin.source == record.source {
                own.by_content.insert(twin.hash, twin.id.to_owned());
                own.in_order.push_back((twin.id.to_owned(), twin.hash));
            }
        }
        Ok(own)
    }

    /// Whether a record updates the committed document with its id, which came from elsewhere.
    fn updates(&mut self, record: &Document<'_>, held: &Holder<'_>) -> bool {
        if self.is_own_or_leaving(held, &record.source) {
            return true;
        }
        let is_read_too = self.files.is_listed(&held.source);
        if is_read_too && self.files.may_offer_id(&held.source, &record.id) {
            return false;
        }
        is_read_too && self.files.is_sync || !self.is_row_number(record)
    }
}

/// Makes the document a twin of `holder`.
fn qualify(
    document: &mut Document<'_>,
    hash: u64,
    holder: Option<Holder<'_>>,
    register: &Register<'_>,
) -> Result<Naming> {
    let folder = Path::new(&*document.source)
        .parent()
        .and_then(Path::file_name);
    let place = match document.id_kind {
        // The id is the file's name already.
        IdKind::Place => folder.and_then(|name| name.to_str()),
        IdKind::Given => Some(&*document.source_name),
    };
    let id_at = |place: &str| {
        let (claimed, line) = (&*document.id, document.line.unwrap_or(1));
        QualifiedId {
            claimed,
            place,
            line,
        }
        .to_string()
    };
    let by_content = format!("{}~{hash:016x}", place.unwrap_or_default());
    let id = match place.map(id_at) {
        Some(id) if register.holder(&id)?.is_none() => id,
        _ => id_at(&by_content),
    };
    let is_known = register.holder(&id)?.is_some();
    let claimed = std::mem::replace(&mut document.id, id.into());
    if is_known {
        return Ok(Naming::Unchanged);
    }
    let holder = holder.filter(|held| !held.is_reserved && !held.source.is_empty());
    Ok(Naming::Qualified(Box::new(Clash {
        file: document.source_name.to_string(),
        line: document.line,
        id: claimed.into_owned(),
        kept_as: document.id.to_string(),
        holder: holder.map(|held| match (document.id_kind, held.source_name) {
            (IdKind::Place, _) | (_, "") => held.source.into_owned(),
            (_, name) => name.to_owned(),
        }),
        records: 1,
    })))
}

/// The id of a passage's document, and whether the passage is its first. Any other id is its own.
pub(crate) fn passage_of(id: &str) -> (&str, bool) {
    let passage = id
        .rsplit_once('#')
        .filter(|(_, number)| number.parse::<u64>().is_ok());
    passage.map_or((id, true), |(parent, number)| (parent, number == "1"))
}

/// If a stored document's id is its place, the file's name in it, and the line if there is one.
pub(crate) fn place_in<'a>(id: &'a str, source: &str) -> Option<(&'a str, Option<u64>)> {
    let file_name = Path::new(source).file_name()?;
    let names_file = |name: &str| Path::new(name).file_name() == Some(file_name);
    let id = if names_file(id) { id } else { passage_of(id).0 };
    if names_file(id) {
        return Some((id, None));
    }
    let (name, line) = id.rsplit_once(':').filter(|(name, _)| names_file(name))?;
    Some((name, Some(line.parse().ok()?)))
}
