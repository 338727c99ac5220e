//! The search options as flags, made from the list that the API and Python use too.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};
use zici_index::{Parameter, SearchRequest, Takes};

pub struct RequestArgs(pub SearchRequest);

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
        Takes::Switch => arg.num_args(0).default_missing_value("1"),
        Takes::SwitchOff => arg.num_args(0).default_missing_value("0"),
        Takes::One(value) => arg.value_name(value),
        Takes::Many(value) => arg.value_name(value).action(ArgAction::Append),
    }
}

impl clap::Args for RequestArgs {
    fn augment_args(command: Command) -> Command {
        command.args(Parameter::ALL.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for RequestArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut args = Self(SearchRequest::default());
        args.update_from_arg_matches(matches)?;
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for parameter in Parameter::ALL {
            for value in matches
                .get_many::<String>(parameter.name)
                .into_iter()
                .flatten()
            {
                let set = self.0.set(parameter, value);
                set.map_err(|error| clap::Error::raw(ErrorKind::ValueValidation, error))?;
            }
        }
        Ok(())
    }
}
