//! The command line, with one file per command. It is the only code that prints.

mod check;
mod converge;
mod dice;
mod files;
mod init;
mod knockout;
mod ladder;
mod merge;
mod odds;
mod options;
mod output;
mod run;
mod solve;
mod submit;
mod waiting;
mod watch;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use oddsworks_core::error::{ErrorKind, Result};
use oddsworks_core::text::printable;

use crate::games::Games;

/// The exit statuses. They are part of the public interface.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Status(u8);

impl Status {
    const DONE: Self = Self(0);
    const FAILED: Self = Self(1);
    const BAD_INPUT: Self = Self(2);
    const MISMATCH: Self = Self(3);
    const IMPRECISE: Self = Self(4);
    const INTERRUPTED: Self = Self(130);
}

/// Monte Carlo estimates for games of chance, each checked against an exact answer
#[derive(Parser)]
#[command(name = "oddsworks", bin_name = "oddsworks", version)]
#[command(after_help = "Example:\n  oddsworks init > my.toml && oddsworks run my.toml")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Solve(solve::Solve),
    Converge(converge::Converge),
    Check(check::Check),
    Init(init::Init),
    Merge(merge::Merge),
    Submit(submit::Submit),
    Odds(odds::Odds),
    Knockout(knockout::Knockout),
    /// Answer questions about sets of dice
    #[command(subcommand, after_help = "Example:\n  oddsworks dice show grime")]
    Dice(dice::Dice),
    /// Answer questions about ghost-leg ladders
    #[command(
        subcommand,
        after_help = "Example:\n  oddsworks ladder draw --lines 5 --rungs 12 | oddsworks ladder trace"
    )]
    Ladder(ladder::Ladder),
    /// Print a script that completes commands in your shell
    #[command(
        after_help = "Example:\n  oddsworks completions bash > ~/.local/share/bash-completion/completions/oddsworks"
    )]
    Completions {
        /// The shell to complete in
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the config's JSON Schema, for editors
    #[command(after_help = "Example:\n  oddsworks schema > oddsworks.schema.json")]
    Schema,
    #[command(hide = true)]
    Task(run::Task),
}

/// Runs the `oddsworks` command in the process's arguments, with configs that may name any of `games`.
pub fn command_line(games: &Games) -> ExitCode {
    let mut arguments = std::env::args_os();
    let called_as = arguments.next().unwrap_or_default();
    let program = std::env::current_exe().unwrap_or(called_as.into());
    command_line_as(games, &program, &Vec::from_iter(arguments)).into()
}

/// Runs the command inside another process, such as an interpreter. `program` is the path by which
/// Slurm's jobs start it again. Returns the exit status.
pub fn command_line_as(games: &Games, program: &Path, arguments: &[OsString]) -> u8 {
    let status = parse(arguments)
        .map_or_else(Ok, |cli| execute(cli, games, program))
        .unwrap_or_else(|error| {
            output::error(&error);
            if error.kind() == ErrorKind::Input { Status::BAD_INPUT } else { Status::FAILED }
        });
    status.0
}

fn parse(arguments: &[OsString]) -> Result<Cli, Status> {
    let all = || [OsString::new()].into_iter().chain(arguments.iter().cloned());
    Cli::try_parse_from(all()).map_err(|error| {
        // clap quotes arguments as they are, so its error is built again from escaped ones.
        let safe = all().map(|argument| printable(&argument.to_string_lossy()).into_owned());
        let error = Cli::try_parse_from(safe).err().unwrap_or(error);
        let _ = error.print();
        if error.use_stderr() { Status::BAD_INPUT } else { Status::DONE }
    })
}

fn execute(cli: Cli, games: &Games, program: &Path) -> Result<Status> {
    let done = |result: Result<()>| result.map(|()| Status::DONE);
    match cli.command {
        Command::Run(command) => command.execute(games),
        Command::Task(command) => command.execute(games),
        Command::Converge(command) => command.execute(games),
        Command::Merge(command) => command.execute(games),
        Command::Submit(command) => command.execute(games, program),
        Command::Solve(command) => done(command.execute(games)),
        Command::Check(command) => done(command.execute(games)),
        Command::Init(command) => done(command.execute(games)),
        Command::Odds(command) => done(command.execute()),
        Command::Knockout(command) => done(command.execute()),
        Command::Dice(command) => done(command.execute()),
        Command::Ladder(command) => done(command.execute()),
        Command::Schema => done(output::print(&crate::config::schema(games))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "oddsworks", &mut script);
            done(output::print(&String::from_utf8_lossy(&script)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_in_its_help() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(
                help.starts_with("Example") && help.contains(command.get_name()),
                "{}",
                command.get_name()
            );
            commands.extend(
                command.get_subcommands().filter(|command| !command.is_hide_set()).cloned(),
            );
        }
    }
}
