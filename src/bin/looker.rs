fn main() {
    eventshed::worker::serve_as_looker();
}
