//! The `ninefold` command.

fn main() -> std::process::ExitCode {
    ninefold::__private::run_command(std::env::args_os()).into()
}
