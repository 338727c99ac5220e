//! Excel.

use crate::common::{encode, read, read_with};
use crate::support::*;

const BOOKS: [&str; 3] = ["openpyxl.xlsx", "libreoffice.xlsx", "libreoffice.xls"];

pub fn workbook(cells: &str, strings: &str) -> Vec<u8> {
    let main = "<workbook><sheets><sheet name='表' r:id='worksheet'/></sheets></workbook>";
    let (cells, strings) = (format!("<w>{cells}</w>"), format!("<sst>{strings}</sst>"));
    package(
        main,
        &[
            ("worksheet", "1.xml", &cells),
            ("sharedStrings", "s.xml", &strings),
        ],
    )
}

#[test]
fn each_sheet_is_a_table() {
    for name in BOOKS {
        let outcome = read_fixture(name);
        assert_eq!(
            outcome.records()[..3],
            [
                ["a", "", "续航很扎实\n充电也快"],
                ["b", "", "屏幕有划痕"],
                [&format!("{name}/通讯录:2"), "", "张三\t13800138000"]
            ]
        );
        assert_eq!(
            outcome.rests()[..3],
            [
                "1299.5\t2024-03-05\t010020\t98.5%\n\n评论\n\n三月评论汇总\n\n\
                 编号\t内容\t价格\t日期\t邮编\t好评率",
                "88\t2023-12-31 10:30:00\t200000\t7.0%\n\n已经退款",
                "通讯录\n\n姓名\t电话"
            ]
        );
        let hidden = format!("{name}/工资: a hidden sheet; unhide it to have it read");
        assert_eq!(
            (outcome.passed_over, outcome.errors),
            (vec![hidden], vec![])
        );
    }
}

#[test]
fn a_formula_gives_the_value_that_was_saved_with_it() {
    for name in &BOOKS[1..] {
        assert_eq!(
            read_fixture(name).texts()[3..],
            ["李四\t13800138001", "王五\tTRUE"]
        );
    }
}

#[test]
fn columns_are_fields() {
    for name in BOOKS {
        let outcome = read_with(name, fixture(name), |o| {
            o.text_field = vec!["内容".into()];
            o.fields = ["价格:number", "日期:date", "邮编"]
                .map(|own| own.parse().unwrap())
                .into();
        });
        assert_eq!(field(&outcome, "价格"), ["1299.5", "88"]);
        assert_eq!(
            field(&outcome, "日期"),
            ["2024-03-05", "2023-12-31T10:30:00"]
        );
        assert_eq!(field(&outcome, "邮编"), ["010020", "200000"]);
        assert_eq!(outcome.rests(), ["", ""]);
        outcome.assert_errors(&[&format!("{name}/通讯录: no ")]);
    }
}

#[test]
fn a_string_may_fill_several_records_of_an_xls() {
    assert_eq!(
        read_fixture("libreoffice-long.xls").clean().texts(),
        [
            &BATTERY.repeat(60),
            &("battery ".repeat(1500) + "end"),
            CHARGING
        ]
    );
}

#[test]
fn a_table_may_stand_anywhere_and_its_strings_be_rich() {
    let cells = "<row r='5'><c r='F5' t='inlineStr'><is><t>id</t></is></c><c t='str'><v>text</v></c></row>\
                 <row><c r='G6' t='s'><v>0</v></c></row>\
                 <row r='1048576'><c r='XFD1048576'><v>1E-3</v></c></row>";
    let rich = "<si><r><t>高铁</t></r><r><t>站_x000D_</t></r><rPh><t>こう</t></rPh></si>";
    let outcome = read("a.xlsx", workbook(cells, rich)).clean();
    assert_eq!(outcome.records()[0], ["a.xlsx/表:6", "", "高铁站"]);
    assert_eq!(outcome.rests()[1], "0.001");
}

#[test]
fn a_long_sheet_comes_in_portions() {
    let row = "<row><c t='s'><v>1</v></c></row>".repeat(20_000);
    let strings = format!("<si><t>text</t></si><si><t>{CHARGING}</t></si>");
    let cells = format!("<row><c t='s'><v>0</v></c></row>{row}");
    let outcome = read("a.xlsx", workbook(&cells, &strings)).clean();
    assert!(
        outcome
            .ids()
            .into_iter()
            .eq((2..20_002).map(|row| format!("a.xlsx/表:{row}")))
    );
    assert!(outcome.largest_batch < 2 << 20);
}

#[test]
fn a_table_that_was_exported_as_text_under_excels_name_is_read() {
    let outcome = read("a.xls", encode("姓名\t电话\n张三\t110\n", "gbk"));
    assert_eq!(outcome.clean().texts(), ["张三\t110"]);
}
