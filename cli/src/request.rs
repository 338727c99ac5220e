//! The search options as flags, made from the list that the API and Python use too.

use std::fmt::Display;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};
use zici_analyzers::Synonyms;
use zici_index::{Parameter, SearchRequest, Takes};

pub struct RequestArgs<const ONLY_STORABLE: bool = false>(pub SearchRequest);

/// The options that an index can keep.
pub type StorableArgs = RequestArgs<true>;

fn parameters(only_storable: bool) -> impl Iterator<Item = &'static Parameter> {
    let all = Parameter::ALL.iter();
    all.filter(move |parameter| parameter.is_storable || !only_storable)
}

fn refused(error: impl Display) -> clap::Error {
    clap::Error::raw(ErrorKind::ValueValidation, error)
}

fn flag(parameter: &Parameter) -> Arg {
    // Without an extra feature, clap takes only names that live for ever.
    let long = |prefix: &str| &*(prefix.to_owned() + &parameter.name.replace('_', "-")).leak();
    let arg = Arg::new(parameter.name).help(parameter.help);
    let arg = arg.action(ArgAction::Set);
    let arg = match parameter.takes {
        _ if parameter.name == "k" => arg.short('k'),
        Takes::SwitchOff => arg.long(long("no-")),
        _ => arg.long(long("")),
    };
    match parameter.takes {
        // `--pinyin=0` turns off what an index has stored.
        Takes::Switch if parameter.is_storable => {
            let arg = arg.num_args(0..=1).require_equals(true).value_name("1|0");
            arg.default_missing_value("1")
        }
        Takes::Files => arg.value_name("FILE").action(ArgAction::Append),
        Takes::Switch => arg.num_args(0).default_missing_value("1"),
        Takes::SwitchOff => arg.num_args(0).default_missing_value("0"),
        Takes::One(value) => arg.value_name(value),
        Takes::Many(value) => arg.value_name(value).action(ArgAction::Append),
    }
}

impl<const ONLY_STORABLE: bool> clap::Args for RequestArgs<ONLY_STORABLE> {
    fn augment_args(command: Command) -> Command {
        command.args(parameters(ONLY_STORABLE).map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const ONLY_STORABLE: bool> clap::FromArgMatches for RequestArgs<ONLY_STORABLE> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut args = Self(SearchRequest::default());
        args.update_from_arg_matches(matches)?;
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for parameter in parameters(ONLY_STORABLE) {
            let given = matches.get_many::<String>(parameter.name);
            let mut values: Vec<String> = given.into_iter().flatten().cloned().collect();
            if parameter.takes == Takes::Files && !values.is_empty() {
                let files: Vec<PathBuf> = values.iter().map(PathBuf::from).collect();
                values = vec![Synonyms::read(&files).map_err(refused)?];
            }
            for value in values {
                self.0.set(parameter, &value).map_err(refused)?;
            }
        }
        Ok(())
    }
}
