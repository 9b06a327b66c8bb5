//! Tables as people save them.

use crate::run::{assert_lists, assert_refuses, list, run};

/// The first and the last touch at x = 1.5.
const BOXES: &str = "0 0 1.5 1\n7 7 8 8\n1.5 0.5 2 2\n";
const PAIRS: &str = "0 2\n";

#[test]
fn every_delimiter_and_decimal_mark_gives_the_same_pairs() {
    for delimiter in [" ", "   ", "\t", "\t\t", ",", ", ", ",\t", ";", " ; ", " | "] {
        assert_lists(&BOXES.replace(' ', delimiter), PAIRS);
        if !delimiter.contains(',') {
            assert_lists(&BOXES.replace(' ', delimiter).replace('.', ","), PAIRS);
        }
    }
    assert_lists("\"0\",\t\"0\", \"1.5\",\t\"1\"\n7,7,8,8\n1.5,0.5,2,2", PAIRS);
    assert_lists("0\t0 1.5 1\n7 7 8 8\n1.5\t0.5\t2\t2", PAIRS);
    assert_lists("\"0\",\"0\",\"1,5\",\"1\"\n7,7,8,8\n\"1,5\",\"0,5\",2,2\n", PAIRS);
    assert_lists("\"0,0,1.5,1\"\n\"7,7,8,8\"\n\"1.5,0.5,2,2\"\n", PAIRS);
}

#[test]
fn encodings_and_line_endings_do_not_matter() {
    for ending in ["\r\n", "\r", "\r\r\n", ",,\n"] {
        assert_lists(&format!("\u{feff}{}", BOXES.replace(' ', ",").replace('\n', ending)), PAIRS);
    }
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = format!("\u{feff}{BOXES}").encode_utf16().flat_map(unit).collect();
        assert_eq!(list(&bytes).stdout, PAIRS);
        let unmarked = list(&bytes[2..]);
        assert_eq!((unmarked.code, &*unmarked.stdout), (Some(1), ""));
        assert!(unmarked.stderr.contains("UTF-16 without a byte order mark"));
    }
    assert_eq!(list([b"Gr\xf6\xdfen\n", BOXES.as_bytes()].concat()).stdout, PAIRS);
}

#[test]
fn titles_comments_and_empty_rows_are_not_counted() {
    let table = "Level 3\nSaved 2024-01-05 12:30\n\n# boxes\n0,0,1.5,1 # crate\n,,,\n// 9,9,9,9\n7,7,8,8\n1.5,0.5,2,2";
    assert_lists(table, PAIRS);
    assert!(list(table).stderr.contains("line 1 is taken as a title"));
    assert_lists(&format!("```text\n{BOXES}```\n"), PAIRS);
    assert_lists("# nothing yet\n", "");
    assert!(list("x,y,r\n").stderr.contains("no shapes"));
}

#[test]
fn the_punctuation_of_a_comment_is_no_decimal_mark() {
    assert_refuses("0;0;1,500;1 # crate, big\n2;0;3;1\n", 1, "--decimal");
    assert_lists("0;0;1,500;0,5 # see fig. 2\n1;0;3;1\n2;0;3;1\n", "0 1\n1 2\n");
}

#[test]
fn a_header_places_the_columns() {
    assert_lists(
        "Max X;ID;Min X;name;ymin;MAX_Y\n1,5;9;0;\"a;b\";0;1\n8;9;7;c d;7;8\n2;9;1,5;;0,5;2\n",
        PAIRS,
    );
    assert_lists("x1 x2 y1 y2\n0 1.5 0 1\n7 8 7 8\nx1 x2 y1 y2\n1.5 2 0.5 2\n", PAIRS);
    assert_lists("| x | y | r |\n|---|---|---|\n| 0 | 0 | 2 |\n| 3 | 4 | 3 |\n", "0 1\n");
}

#[test]
fn balls_are_tested_as_balls_and_not_by_their_bounds() {
    assert_lists("x,y,r\n0,0,2\n-3,-4,2.5\n3,4,3\n", PAIRS);
    assert_lists(
        "Spheres\nRadius (m)\tZ (m)\tY (m)\tX (m)\n1\t0\t0\t0\n1\t3\t0\t0\n2\t-2\t2\t1\n",
        PAIRS,
    );
    assert_lists("# x y z r\n0 0 0 1\n0 0 3 1\n1 2 -2 2\n", PAIRS);
}

#[test]
fn a_bad_row_is_named_by_line_and_cause() {
    assert_refuses("0 0 1 1\n\n0 0 1\n", 3, "3 cells");
    assert_refuses("0 0 1 1\n0 0 0 1 1 1\n", 2, "6 cells");
    assert_refuses("0,0,1,1\n0,,1,1\n", 2, "column 2, the cell is empty");
    assert_refuses("0,0,1,1\n#N/A,0,1,1\n", 2, "\"#N/A\" is not a number");
    assert_refuses("x,y,r\n[m],[m],[m]\n0,0,1\n", 2, "\"[m]\" is not a number");
    assert_refuses("x,y,r\n0,0,1e50\n", 2, "too large");
    assert_refuses("x,y,r\n0,0,1\n0,5,0,1\n", 3, "4 cells");
    assert_refuses("x,y,r\n0,0,\"1\n", 2, "quote");
    assert_refuses("id,x,y,r\n#1,0,0,1\n", 2, "a row or a comment");
    assert_refuses("id,x,y,r\n1,0,0,1\nTotal,0,0,1\n", 3, "totals");
    assert_refuses("0 0 1\n", 1, "x, y, [z,] r");
}

#[test]
fn a_bad_first_row_is_not_a_title() {
    for first in
        ["0,O,1,1", "0,0,1", "a,b,c,1", "1m,2m,3m,4m", "n/a,n/a,n/a,n/a", "0 0 1 l", "#REF!,0,1,1"]
    {
        assert_refuses(&format!("{first}\n0,0,1,1\n0,0,1,1\n"), 1, "");
    }
}

#[test]
fn a_header_that_is_not_understood_is_refused() {
    assert_refuses("x,y,w,h\n0,0,1,1\n", 1, "has no r");
    assert_refuses("left,top,width,height\n0,0,1,1\n", 1, "known header");
    assert_refuses("x,y,z,r,g,b\n0,0,0,1,1,1\n", 1, "has no r");
    assert_refuses("x,y,r,radius\n0,0,1,1\n", 1, "both name r");
    assert_refuses("x (m),y (m),r (mm)\n0,0,1\n", 1, "different units");
}

#[test]
fn thousands_are_never_guessed() {
    let table = "0;0;1,500;1\n2;0;3;1\n";
    assert_refuses(table, 1, "--decimal");
    assert_eq!(run(&["pairs", "-", "--list", "--decimal", "point"], table).stdout, "0 1\n");
    assert_eq!(run(&["pairs", "-", "--list", "--decimal", "comma"], table).stdout, "");
    assert_lists("0;0;1,500;0,5\n2;0;3;1\n", "");
    assert_lists("0;0;1.500;1\n2;0;1.000,5;1\n", "0 1\n");
    assert_refuses("0;0;1.500;0,5\n", 1, "--decimal");
}

#[test]
fn points_that_may_mark_thousands_get_a_message() {
    let table = "x;y;r\n1.200;0;10\n1.500;0;10\n900;0;10\n";
    assert_refuses(table, 2, "\"1.200\" could have decimals or thousands");
    assert_eq!(run(&["pairs", "-", "--list", "--decimal", "comma"], table).stdout, "");
    assert_eq!(run(&["pairs", "-", "--list", "--decimal", "point"], table).stdout, "0 1\n");

    let tabs = list(table.replace(';', "\t"));
    assert_eq!(tabs.stdout, "0 1\n");
    assert!(tabs.stderr.contains("line 2: \"1.200\" could have decimals or thousands"));
    for plain in [table.replace(';', ","), table.replace("900", "900.5")] {
        let outcome = list(plain);
        assert_eq!((&*outcome.stdout, &*outcome.stderr), ("0 1\n", ""));
    }
    assert_refuses("1 200\t0\t1 300\t1\n", 1, "\"1 200\" is not a number");
}

#[test]
fn a_name_that_starts_like_a_comment_is_not_dropped() {
    for name in ["# 1", "% 1", "// 1"] {
        assert_refuses(&format!("name,x,y,r\n{name},0,0,1\nb,1,0,1\n"), 2, "a row or a comment");
        assert_lists(&format!("name,x,y,r\n\"{name}\",0,0,1\nb,1,0,1\n"), "0 1\n");
    }
    assert_lists("x,y,r\n# 0,0,1\n0,0,1\n1,0,1\n", "0 1\n");
    assert_refuses("x;y;r\n0;0;1\n#WERT!;0;1\n", 3, "\"#WERT!\" is not a number");
}

#[test]
fn a_quoted_cell_may_hold_line_breaks_delimiters_and_quotes() {
    for name in ["a\nb", "a\r\n\r\n# b\n", "a, \"\"b\"\"\n1 2", ""] {
        assert_lists(&format!("name,x,y,r\n\"{name}\",0,0,1\nc,1,0,1\n"), "0 1\n");
        assert_lists(&format!("x, y, r, name\n0, 0, 1, \"{name}\"\n1, 0, 1, c\n"), "0 1\n");
        assert_lists(&format!("name x y r\n\"{name}\" 0 0 1\nc 1 0 1\n"), "0 1\n");
    }
    assert_lists("\"x\n(m)\",\"y\n(m)\",\"r\n(m)\"\n0,0,1\n1,0,1\n", "0 1\n");
    assert_lists("name,x,y,r\n5\" pipe,0,0,1\n6\" pipe,1,0,1\n", "0 1\n");
    assert_refuses("name,x,y,r\n\"a\nb\",0,0,1\nc,1,0,one\n", 4, "\"one\" is not a number");
    // Ditto marks would make one cell of the rows between them.
    assert_refuses("name,x,y,r\na,0,0,1\n\",1,0,1\n\",2,0,1\n", 3, "quote is not closed");
}
