//! Arguments in, exit status out.

fn main() -> std::process::ExitCode {
    oddsworks::internal::main()
}
