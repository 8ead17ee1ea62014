fn main() {
    eventshed::ui::mount();
}
