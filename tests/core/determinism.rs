use eventshed::cluster::{Method, Settings};

use crate::support::{SAMPLE, analyse, load, result_table};

#[test]
fn the_order_of_rows_changes_nothing_but_the_order_of_the_result() {
    let sorted_result = |rows: &[&str], method| {
        let table = result_table(&analyse(load(&rows.join("\n")), Settings { method, ..Settings::default() }));
        let mut lines: Vec<String> = table.lines().map(str::to_owned).collect();
        lines.sort();
        lines
    };
    let rows: Vec<&str> = SAMPLE.lines().collect();
    let mut shuffled = rows.clone();
    fastrand::Rng::with_seed(4).shuffle(&mut shuffled[1..]);
    for method in Method::ALL {
        assert_eq!(sorted_result(&shuffled, method), sorted_result(&rows, method), "{method:?}");
    }
}
