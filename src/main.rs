//! The `teai` program.

fn main() -> std::process::ExitCode {
    teai::internal::main()
}
