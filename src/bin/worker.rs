fn main() {
    eventshed::worker::serve();
}
