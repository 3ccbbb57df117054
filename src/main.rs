//! The `oddsworks` program.

fn main() -> std::process::ExitCode {
    oddsworks::command_line(&oddsworks::Games::default())
}
