fn main() -> std::process::ExitCode {
    eventshed::command::main()
}
