//! Arguments in, exit status out.

fn main() -> std::process::ExitCode {
    oddsworks::command_line(&oddsworks::Games::default())
}
