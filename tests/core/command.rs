use crate::support::{SAMPLE, eventshed, folder_with, json, succeeds};

const PHOTOS: &str = "id,user,taken,lat,lon,title\n\
    b,=cmd,2024-05-01T20:00,48.85,-2.35,Velvet Owls concert\na,,,,,\nc,=cmd,2024-05-01 20:30,,,Velvet Owls concert\n";

#[test]
fn run_writes_one_row_a_photo_in_input_order_with_formulas_guarded() {
    let folder = folder_with(&[("photos.csv", PHOTOS)]);
    let table = succeeds(folder.path(), "run photos.csv");
    assert!(table.starts_with("id,user,taken,lat,lon,event,event_name,event_type,photo_type"));
    let rows: Vec<_> = csv::Reader::from_reader(table.as_bytes()).records().map(Result::unwrap).collect();
    let cells = |row: usize, count: usize| rows[row].iter().take(count).collect::<Vec<_>>();
    assert_eq!(
        cells(0, 9),
        ["b", "'=cmd", "2024-05-01 20:00:00", "48.85", "-2.35", "1", "Velvet Owls concert", "concert", "concert"]
    );
    assert_eq!(cells(1, 6), ["a", "", "", "", "", "2"]);
    assert_eq!(cells(2, 6), ["c", "'=cmd", "2024-05-01 20:30:00", "", "", "1"]);
}

#[test]
#[cfg(target_os = "linux")]
fn control_codes_reach_a_pipe_exactly_but_never_a_terminal() {
    let folder = folder_with(&[("\x1b[2J.csv", "id,user,taken\n1,a\x1b[2J\u{9b}b,2024-05-01 20:00\n")]);
    let piped = eventshed(folder.path(), "run .");
    assert!(String::from_utf8(piped.stdout).unwrap().contains("\n1,a\x1b[2J\u{9b}b,"));
    assert!(String::from_utf8(piped.stderr).unwrap().contains("�[2J.csv: 1 photo read"));
    let on_terminal = std::process::Command::new("script")
        .args(["--quiet", "--command", r#""$EVENTSHED" run ."#, "/dev/null"])
        .env("EVENTSHED", env!("CARGO_BIN_EXE_eventshed"))
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert!(String::from_utf8(on_terminal.stdout).unwrap().contains("\n1,a�[2J�b,"));
}

#[test]
fn a_failure_is_one_message_and_leaves_an_earlier_result_alone() {
    let folder = folder_with(&[("bad.xml", "<photos>\n<photo>"), ("old.csv", "kept"), ("photos.csv", PHOTOS)]);
    let cases = [
        ("run bad.xml --out old.csv", "bad.xml, line 2: the file stops"),
        ("run absent.csv --out old.csv", "absent.csv: "),
        ("run photos.csv --out old.csv --distance -1", "the distance must be 0 km or more, not -1"),
        ("run photos.csv --out old.csv --model bad.xml", "bad.xml: this is not an eventshed model"),
        ("run old.csv --out old.csv", "old.csv: it is both an input and the output"),
    ];
    for (arguments, expected) in cases {
        let output = eventshed(folder.path(), arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && output.stdout.is_empty(), "{arguments}");
        assert!(message.starts_with(&format!("eventshed: {expected}")) && message.lines().count() == 1, "{message}");
        assert_eq!(std::fs::read_to_string(folder.path().join("old.csv")).unwrap(), "kept");
    }
}

#[test]
fn a_result_written_into_the_input_folder_does_not_join_the_next_run() {
    let folder = folder_with(&[("photos.csv", SAMPLE)]);
    let run = || {
        let notes = eventshed(folder.path(), "run . --out result.csv").stderr;
        (String::from_utf8(notes).unwrap(), std::fs::read(folder.path().join("result.csv")).unwrap())
    };
    assert_eq!(run(), run());
}

#[test]
fn score_reads_labels_in_either_column_order_with_or_without_a_header() {
    let folder = folder_with(&[
        ("named.csv", "cluster\tdocument_id\n7\t101\n7\t102\n8\t103\n8\t104\n"),
        ("event-first.txt", "7\t101\n7\t102\n8\t103\n8\t104\n"),
        ("submission.txt", "101 1\n102 1\n103 1\n104 2\n105 2\n"),
        ("short.txt", "101 1\n102 1\n"),
    ]);
    for truth in ["named.csv", "event-first.txt"] {
        let scores = json(folder.path(), &format!("score {truth} submission.txt"));
        assert_eq!((scores["recall"].as_f64(), scores["photos_without_truth"].as_u64()), (Some(0.75), Some(1)));
    }
    let message = String::from_utf8(eventshed(folder.path(), "score named.csv short.txt").stderr).unwrap();
    assert_eq!(message, "eventshed: short.txt: it lacks 2 photos that the truth has; the first is “103”\n");
}

#[test]
fn the_crowd_is_unlabelled_photos_and_non_events_and_types_come_from_photo_type() {
    let folder = folder_with(&[
        ("truth.csv", "id,event,event_type\n1,a,concert\n2,a,concert\n3,b,no_event\n"),
        (
            "found.csv",
            "id,event,event_type,photo_type\n1,1,other,concert\n2,1,other,concert\n3,1,other,non_event\n4,1,other,other\n",
        ),
    ]);
    let scores = json(folder.path(), "score truth.csv found.csv --crowd");
    assert_eq!(["precision", "recall", "macro_f1"].map(|name| scores[name].as_f64().unwrap()), [0.5, 1.0, 1.0]);
    assert_eq!(scores["per_class"]["non_event"]["photos"], 1);
}
