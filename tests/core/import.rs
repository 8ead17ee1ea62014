use eventshed::{
    collection::Photo,
    import::{Library, MemoryFile, NoteKind, Role},
    pipeline,
    progress::Unwatched,
};
use futures::executor::block_on;

use crate::support::{add, load};

const CLEAN: &str = "id,user,taken,lat,lon,title,tags\n\
    1,ana,2024-02-01 20:00:00,48.5,-2.25,\"Fête, \"\"live\"\"\",rock band|night\n\
    2,ben,2024-02-13 09:30:00,,,=SUM(A1),walk\n";

fn photos(library: &Library) -> Vec<Photo<'_>> {
    library.photos.all().map(|photo| library.photos.photo(photo)).collect()
}

fn notes(library: &Library, file: usize) -> Vec<(NoteKind, Vec<u64>)> {
    let notes = library.reports[file].notes.all().iter();
    notes.map(|note| (note.kind, note.examples.iter().map(|example| example.line).collect())).collect()
}

fn failure(text: &str) -> String {
    add(&Library::default(), &[("bad", text)]).unwrap_err().to_string()
}

#[test]
fn a_clean_table_is_read_exactly() {
    let library = load(CLEAN);
    let first = photos(&library)[0];
    assert_eq!(
        (first.id, first.user, first.title, first.tags),
        ("1", Some("ana"), "Fête, \"live\"", "rock band\nnight")
    );
    assert_eq!(first.taken.unwrap().to_string(), "2024-02-01 20:00:00");
    assert_eq!(first.place.map(|place| (place.lat.value(), place.lon.value())), Some((48.5, -2.25)));
    assert_eq!(notes(&library, 0), []);
}

#[test]
fn a_user_typed_in_several_letter_cases_is_one_user_with_the_commonest_spelling() {
    let users = |typed: &[&str]| {
        let rows = typed.iter().zip(1..).map(|(user, id)| format!("{id},{user},2024-02-01 20:0{id}\n"));
        let library = load(&format!("id,user,taken\n{}", String::from_iter(rows)));
        photos(&library).iter().map(|photo| photo.user.unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(users(&["ÉVA", "éva", "Eva", "", "éva"]), ["éva", "éva", "Eva", "", "éva"]);
    assert_eq!([users(&["ana", "Ana"]), users(&["Ana", "ana"])], [["Ana", "Ana"], ["Ana", "Ana"]]);
}

#[test]
fn files_as_people_save_them_equal_the_clean_one() {
    let variants = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        format!("My photos, 2024\n\n{}", CLEAN.replace("\n2,", "\n\n,,,,,,\n2,")),
        CLEAN.replace("=SUM", "'=SUM").replace("band|night", "band; night").trim_end().to_owned(),
        "sep=;\nPhoto ID;Owner;Date Taken;Latitude;LONGITUDE;Title;Keywords\n\
         1; ana ;01.02.2024 20:00;48,5;-2,25;\"Fête, \"\"live\"\"\";rock band, night\n2;ben;13.02.2024 09:30;NA;NA;=SUM(A1);walk\n"
            .to_owned(),
        "document_id\tusername\tdate\ttime\tlat\tlng\ttitle\ttags\n\
         1\tana\t2/1/2024\t8:00 PM\t48.5 N\t2.25 W\tFête, \"live\"\trock band|night\n2\tben\t2/13/2024\t9:30 AM\t\t\t=SUM(A1)\twalk\n"
            .to_owned(),
        "<?xml version=\"1.0\"?><photos><photo id=\"1\" username=\"ana\" dateTaken=\"2024-02-01 20:00:00.0\">\
         <title>F&#234;te, <![CDATA[\"live]]>&quot;</title><tags> <tag>rock band</tag> <tag>night</tag></tags>\
         <location latitude=\"48.5\" longitude=\"-2.25\"/></photo><!-- <photo id=\"9\"/> -->\
         <photo id=\"2\" username=\"ben\" date_taken=\"2024-02-13 09:30:00\" title=\"=SUM(A1)\" tags=\"walk\"/></photos>"
            .to_owned(),
    ];
    let clean = load(CLEAN);
    for variant in variants {
        assert_eq!(photos(&load(&variant)), photos(&clean), "{variant}");
    }
}

#[test]
fn the_habits_of_exif_tools_and_data_frames_are_understood() {
    let library = load(
        "id,user,GPSLatitude,GPSLongitude,GPSLongitudeRef,tags,event\n\
         7.0,NULL,40.7,74,West,\"['red sky', 'sea']\",1.0\n,Zoe\u{308},,,,,NA\nTotal,,,,,,2\n",
    );
    let found: Vec<_> = photos(&library).iter().map(|photo| (photo.id, photo.user.unwrap(), photo.tags)).collect();
    assert_eq!(found, [("7", "", "red sky\nsea"), ("row-2", "Zoë", "")]);
    assert_eq!(photos(&library)[0].place.unwrap().lon.value(), -74.0);
    assert_eq!([0, 1].map(|row| library.truth().unwrap().labels.events.get(row)), ["1", ""]);
    assert_eq!(load("filename,folder,lat,lon\nIMG_1.jpg,Rome,41,12\nIMG_1.jpg,Oslo,59,10\n").photos.len(), 2);
}

#[test]
fn spaces_separate_tags_only_in_a_file_with_no_other_separator() {
    assert_eq!(photos(&load("user,tags\na,red sky\n"))[0].tags, "red\nsky");
    let late_separator = format!("user,tags\n{}b,sea|sand\n", "a,red sky\n".repeat(3000));
    assert_eq!(photos(&load(&late_separator))[0].tags, "red sky");
}

#[test]
fn one_late_date_settles_the_order_of_a_whole_column() {
    let library = load(&format!("user,taken\n{}b,12/25/2024\n", "a,01/02/2024\n".repeat(3000)));
    assert_eq!(photos(&library)[0].taken.unwrap().to_string(), "2024-01-02 00:00:00");
}

#[test]
fn stray_quotation_marks_swallow_no_rows() {
    let library = load("id\tuser\ttitle\n1\ta\t\"Open\n2\tb\tsize 12\"\n3\tc\t\"Quoted\" words\n");
    assert_eq!(
        photos(&library).iter().map(|photo| photo.title).collect::<Vec<_>>(),
        ["\"Open", "size 12\"", "\"Quoted\" words"]
    );
    let library = load("id,title,user\n1,\"Open,a\n2,\"x, y\",b\n");
    assert_eq!(photos(&library).iter().map(|photo| photo.title).collect::<Vec<_>>(), ["\"Open", "x, y"]);
    assert_eq!(notes(&library, 0), [(NoteKind::StrayQuote, vec![2])]);
}

#[test]
fn every_skipped_or_repaired_row_is_reported_with_its_line() {
    let library = load(
        "Export\nid,user,taken,lat,lon\n1,a,2024-01-01,0,0\n2,a,soon,1,1\n3,a,2024-01-01,91,1\n4,a,2024-01-01,x,1\n\
         5,a,2024-01-01,1,1,extra\nid,user,taken,lat,lon\n6,a,2024-01-01\n,a,0000-00-00,1,1\n1,a,2024-01-01,2,2\nTotal: 8\n",
    );
    use NoteKind::*;
    let expected = [
        (AboveHeader, 1),
        (RepeatedHeader, 8),
        (ExtraCells, 7),
        (NotARow, 12),
        (Repeated, 11),
        (MissingCells, 9),
        (NumberedId, 10),
        (UnreadableTaken, 4),
        (NoTaken, 10),
        (UnreadablePlace, 6),
        (PlaceOutOfRange, 5),
        (ZeroPlace, 3),
    ];
    assert_eq!(notes(&library, 0), expected.map(|(kind, line)| (kind, vec![line])));
    assert_eq!(library.photos.len(), 6);
}

#[test]
fn a_broken_file_is_refused_with_its_name_line_and_cause() {
    let cases = [
        ("", "bad: the file is empty"),
        ("id,user\n", "bad: the file holds no photos"),
        ("Dear diary, today, it rained\n", "bad: no known columns"),
        ("id,user,title\n1,a,ok\n2,b,\"cut off", "bad, line 3: a quotation mark"),
        ("id,taken\n1,01/02/2024\n", "bad, line 2: “01/02/2024” could have the day or the month first"),
        ("id,taken\n1,13/02/2024\n2,02/13/2024\n", "bad, line 3: dates are mixed"),
        ("id,taken\n1,spring\n", "bad, line 2: no date could be read"),
        ("<photos>\n<photo id=\"1\"/>\n", "bad, line 3: the file stops before"),
        ("<photos>\n<photo id=\"1\">\n<title>cut", "bad, line 3: the file stops before"),
        ("<photos>\n<photo id=\"1\">\n<photo id=\"2\"/></photos>", "bad, line 3: malformed XML"),
        ("<photos>\n<photo id=1/></photos>", "bad, line 2: malformed XML: an attribute"),
        ("id,event\n1,a\n", "bad: it has labels but no photos"),
    ];
    for (text, start) in cases {
        assert!(failure(text).starts_with(start), "{text:?} gave {}", failure(text));
    }
    let endless = format!("id,user,title\n1,a,\"{}", "x\n".repeat(12 << 20));
    assert!(failure(&endless).starts_with("bad, line 2: one record is longer than the limit of 16 MB"));
}

#[test]
fn entities_of_a_dtd_are_not_expanded() {
    let library =
        load("<!DOCTYPE p [<!ENTITY a \"secret\">]><photos><photo id=\"1\"><title>&a;</title></photo></photos>");
    assert_eq!(photos(&library)[0].title, "&a;");
}

#[test]
fn records_tags_and_truth_join_by_id_in_any_order_and_over_several_drops() {
    let records = ("photos.csv", "document_id\tusername\n1\tana\n2\tben\n");
    let tags = ("tags.csv", "document_id\ttag\n2\tsea\n1\tred sky\n7\tlost\n2\tdunes\n");
    let truth = ("truth.csv", "e1\t1\ne1\t2\n");
    let empty = Library::default();
    let in_turn = add(&add(&add(&empty, &[tags]).unwrap(), &[truth]).unwrap(), &[records]).unwrap();
    for library in [add(&empty, &[tags, truth, records]).unwrap(), in_turn] {
        let joined: Vec<_> = photos(&library).iter().map(|photo| (photo.user.unwrap(), photo.tags)).collect();
        assert_eq!(joined, [("ana", "red sky"), ("ben", "dunes\nsea")]);
        assert_eq!(notes(&library, 0), [(NoteKind::UnknownPhoto, vec![4])]);
        let truth = library.truth().unwrap();
        assert_eq!((truth.role, truth.labels.events.get(truth.row_of_photo[1].unwrap())), (Some(Role::Truth), "e1"));
    }
}

#[test]
fn a_file_dropped_twice_counts_once_but_equal_ids_of_other_photos_do_not() {
    assert_eq!(add(&load(CLEAN), &[("again", CLEAN)]).unwrap().photos.len(), 2);
    assert_eq!(add(&load(CLEAN), &[("other", &CLEAN.replace("2024", "2023"))]).unwrap().photos.len(), 4);
    let burst = "taken,title\n2024-01-01 10:00,x\n2024-01-01 10:00,x\n";
    assert_eq!(add(&load(burst), &[("again", burst)]).unwrap().photos.len(), 2);
}

#[test]
fn any_cut_into_pieces_gives_the_same_photos_and_report() {
    const SNIPPETS: [&str; 8] = ["plain", "é✓", "\n", "7,u,2020-01-01,x\n", "\"", "<photo id=\"0\"/>", "</photo>", ","];
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut description =
            || format!("a{}z", (0..random.u32(..6)).map(|_| SNIPPETS[random.usize(..8)]).collect::<String>());
        let descriptions: Vec<String> = (0..30).map(|_| description()).collect();
        let rows = descriptions.iter().enumerate().map(|(id, text)| {
            let taken = if id % 7 == 3 { "never" } else { "2024-01-01" };
            if seed % 2 == 0 {
                format!("{id},u,{taken},\"{}\"\r\n", text.replace('"', "\"\""))
            } else {
                format!("<!--{text}--><photo id='{id}' taken='{taken}'><description><![CDATA[{text}]]></description></photo>\n")
            }
        });
        let rows: String = rows.collect();
        let text = if seed % 2 == 0 {
            format!("id,user,taken,description\r\n{rows}")
        } else {
            format!("<photos>{rows}</photos>")
        };
        let whole = load(&text);
        assert!(photos(&whole).iter().map(|photo| photo.description).eq(&descriptions), "seed {seed}");
        for piece_bytes in [1 + seed % 7, 23 + seed, 300] {
            let file = MemoryFile { piece_bytes, ..MemoryFile::new("photos", text.as_str()) };
            let cut = block_on(pipeline::import(&Library::default(), &[file], &Default::default(), &Unwatched))
                .unwrap()
                .library;
            assert_eq!(
                (photos(&cut), &cut.reports),
                (photos(&whole), &whole.reports),
                "seed {seed}, {piece_bytes} bytes"
            );
        }
    }
}
