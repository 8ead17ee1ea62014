fn main() {
    eventshed::ui::open_door();
}
