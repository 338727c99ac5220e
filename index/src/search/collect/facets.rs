//! How many matches have each value of a field?

use super::{Collector, SegmentMatches};
use crate::columns::Column;
use crate::error::{Decoded, IndexError, Result};
use crate::search::FacetCount;
use foldhash::HashMap;
use zici_base::{Date, Field, FieldKind, Period, Schema, Value};

/// The year, month or day of a date.
type Calendar = fn(Date) -> Period;

const CALENDARS: [(&str, Calendar); 3] = [
    ("year", Date::year),
    ("month", Date::month),
    ("day", Date::day),
];

/// The field that `NAME` or `NAME:month` means, and what its dates are counted by.
pub fn counted_by<'a>(schema: &'a Schema, name: &str) -> Result<(&'a Field, Calendar)> {
    let with_unit = name
        .rsplit_once([':', '：'])
        .filter(|_| schema.get(name).is_none());
    Ok(match with_unit {
        None => (schema.find(name)?, Date::year as Calendar),
        Some((field, unit)) => {
            let field = schema.find(field)?;
            let calendar = CALENDARS
                .iter()
                .find(|own| unit.eq_ignore_ascii_case(own.0));
            let calendar = calendar.filter(|_| field.kind == FieldKind::Date);
            let calendar = calendar.ok_or_else(|| {
                    IndexError::BadOption(format!(
                        "cannot count by {name:?}; write NAME, or for a date NAME:year, NAME:month or NAME:day"
                    ))
                })?;
            (field, calendar.1)
        }
    })
}

pub(super) struct FacetCounter<'a> {
    /// As it was asked for.
    name: String,
    field: &'a Field,
    calendar: Calendar,
    by_key: HashMap<&'a [u8], (Value<'a>, u64)>,
    by_period: HashMap<[u8; 11], (Value<'a>, u64)>,
}

impl<'a> FacetCounter<'a> {
    /// A counter for each of the names, however often it is given.
    pub fn for_each(schema: &'a Schema, names: &[String]) -> Result<Vec<Self>> {
        let mut counters: Vec<Self> = Vec::new();
        for name in names {
            if counters.iter().all(|counter| counter.name != *name) {
                counters.push(Self::new(schema, name)?);
            }
        }
        Ok(counters)
    }

    fn new(schema: &'a Schema, name: &str) -> Result<Self> {
        let (field, calendar) = counted_by(schema, name)?;
        Ok(Self {
            name: name.to_owned(),
            field,
            calendar,
            by_key: HashMap::default(),
            by_period: HashMap::default(),
        })
    }

    fn add_dates(&mut self, column: &Column<'a>, counts: &[u32]) -> Decoded<()> {
        let mut code = 1;
        while let Some(skipped) = counts[code..].iter().position(|&count| count > 0) {
            code += skipped;
            let date = column.date(code as u32)?;
            let period = (self.calendar)(date);
            let (bounds, mut end) = (period.bounds(), code + 1);
            // Well inside a period, every date up to near its end is in it, whatever its zone.
            if date.moment() >= bounds.start + Date::MAX_SHIFT {
                end = end.max(column.first_from(bounds.end - Date::MAX_SHIFT)? as usize);
            }
            let start = period.start();
            let entry = self.by_period.entry(start.into());
            let count: u64 = counts[code..end]
                .iter()
                .map(|&count| u64::from(count))
                .sum();
            entry.or_insert((Value::Date(start), 0)).1 += count;
            code = end;
        }
        Ok(())
    }

    /// The commonest `limit` values, or with 0 all of them.
    pub fn finish(self, limit: usize) -> (String, Vec<FacetCount>) {
        let by_key = self.by_key.iter().map(|(key, own)| (*key, own));
        let by_period = self.by_period.iter().map(|(key, own)| (&key[..], own));
        let mut counts: Vec<_> = by_key.chain(by_period).collect();
        let order = |&(key, &(_, count)): &(_, &(Value<'_>, u64))| (!count, key);
        if (1..counts.len()).contains(&limit) {
            counts.select_nth_unstable_by_key(limit, order);
            counts.truncate(limit);
        }
        counts.sort_unstable_by_key(order);
        let counts = counts.into_iter().map(|(_, (value, count))| FacetCount {
            value: value.clone().into_owned(),
            count: *count,
        });
        (self.name, counts.collect())
    }
}

impl<'a> Collector<'a> for FacetCounter<'a> {
    fn collect(&mut self, matches: &SegmentMatches<'_, 'a>) -> Decoded<()> {
        let column = matches.segment.column(self.field)?;
        let Some(column) = column.filter(|_| !matches.docs.is_empty()) else {
            return Ok(());
        };
        let counts = column.codes()?.count(&matches.docs, column.all_codes().end);
        if self.field.kind == FieldKind::Date {
            return self.add_dates(&column, &counts);
        }
        for code in column.all_codes().filter(|&code| counts[code as usize] > 0) {
            let entry = self.by_key.entry(column.key(code)?);
            entry.or_insert((column.value(code)?, 0)).1 += u64::from(counts[code as usize]);
        }
        Ok(())
    }
}
