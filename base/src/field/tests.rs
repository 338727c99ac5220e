use super::FieldKind::{Date as Dates, Keyword, Number};
use super::*;

fn read(kind: FieldKind, text: &str) -> String {
    match kind.parse(text) {
        Ok(value) => value.map(|value| value.to_string()).unwrap_or_default(),
        Err(error) => error.to_string(),
    }
}

/// What is printed reads back as the same value, and so does its key.
fn assert_reads(kind: FieldKind, expected: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(read(kind, text), expected, "{text}");
        let value = kind.parse(text).unwrap();
        assert_eq!(kind.parse(expected).unwrap(), value, "{text}");
        let check = |key: &[u8]| assert_eq!(Value::from_key(kind, key), value);
        value.as_ref().unwrap().for_each_key(check);
    }
}

fn assert_refuses(kind: FieldKind, cause: &str, texts: &[&str]) {
    for text in texts {
        let error = kind.parse(text).expect_err(text).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn numbers_are_read_as_people_write_them() {
    let same = [
        "1,299",
        " ￥1299.00 ",
        "１，２９９",
        "1299元",
        "NT$ 1,299",
        "1.299e3",
        "+1299",
    ];
    assert_reads(Number, "1299", &same);
    assert_reads(Number, "-89.5", &["-￥89.5", "¥-89.50", "−８９．５"]);
    assert_reads(Number, "11000", &["1.1万", "1.1 萬元"]);
    assert_reads(Number, "30000000", &["3千万", "0.3亿"]);
    assert_reads(Number, "0.07", &["7%", ".07"]);
    assert_reads(Number, "0", &["-0", "0.0"]);
    assert_reads(Number, "9007199254740992", &["9007199254740992"]);
    assert_reads(Number, "9.1e15", &["9.1E+15"]);
    assert_eq!(read(Number, " \u{3000}"), "");
}

#[test]
fn a_number_is_never_guessed_at_or_rounded() {
    assert_refuses(Number, "ambiguous", &["1,29", "1.299,00", "0,500", "1,2,3"]);
    assert_refuses(
        Number,
        "as a keyword",
        &["110101199003070011", "9007199254740993"],
    );
    let others = [
        "面议", "NaN", "inf", "1e999", "1.2.3", "10-20", "--1", "￥", "12kg", ".",
    ];
    assert_refuses(Number, "not a number", &others);
}

#[test]
fn dates_are_read_as_people_write_them() {
    let days = [
        "2024年3月5日",
        "2024/3/5",
        "20240305",
        "20240305.0",
        "2024.03.05",
        "２０２４－０３－０５",
        "2024 年 3 月 5 号",
        "二〇二四年三月五日",
        "民國113年3月5日",
        "March 5th, 2024",
        "5-Mar-2024",
        "2024年3月5日 星期二",
        "2024-03-05（周二）",
        "45356",
    ];
    assert_reads(Dates, "2024-03-05", &days);
    assert_reads(
        Dates,
        "2024-12-25",
        &["25/12/2024", "12/25/2024", "二零二四年十二月二十五日"],
    );
    assert_reads(Dates, "2024-10-20", &["二〇二四年十月二十日"]);
    assert_reads(
        Dates,
        "2024-03",
        &["2024年3月", "2024-3", "2024.3", "202403"],
    );
    assert_reads(Dates, "2024", &["2024", "2024年"]);
    let times = [
        "2024-03-05 15:04",
        "2024/3/5 下午3:04:00",
        "2024年3月5日15时04分",
        "20240305150400",
        "20240305T1504",
        "Mar 5, 2024, 3:04 PM",
        "2024年3月5日 周二 15:04",
        "45356.627778",
    ];
    assert_reads(Dates, "2024-03-05T15:04:00", &times);
    let zoned = [
        "2024-03-05T00:00:00+08:00",
        "2024-03-05 00:00 +0800",
        "Tue, 05 Mar 2024 00:00:00 GMT+8",
        "2024-03-05T00:00+08:00[Asia/Shanghai]",
        "1709568000",
        "1709568000000",
        "1709568000.0",
    ];
    assert_reads(Dates, "2024-03-05T00:00:00+08:00", &zoned);
    assert_reads(
        Dates,
        "2024-03-05T01:02:03.25Z",
        &["2024-03-05T01:02:03.250000999Z"],
    );
    assert_reads(
        Dates,
        "0001-01-01T00:00:00-03:30",
        &["0001-01-01 0:00-0330"],
    );
}

#[test]
fn a_date_is_never_guessed_at() {
    let unclear = ["03/05/2024", "24/3/5", "113年3月5日", "2024030510"];
    assert_refuses(Dates, "ambiguous", &unclear);
    let impossible = ["2023-02-29", "20241305", "0000-00-00", "2024-03-05 25:00"];
    assert_refuses(Dates, "does not exist", &impossible);
    let others = [
        "昨天",
        "3月5日",
        "0",
        "12345",
        "2024-03-05 10:00 CST",
        "2024-03-05x",
        "2024-",
    ];
    assert_refuses(Dates, "not a date", &others);
}

#[test]
fn a_time_belongs_to_the_day_that_it_names_and_sorts_by_its_moment() {
    let period = |text: &str| text.parse::<Period>().unwrap();
    let holds = |outer: &str, date| {
        let outer = period(outer);
        outer.bounds().contains(&outer.locate(date))
    };
    let [beijing, london] =
        ["2024-01-01T02:00+08:00", "2023-12-31T20:00Z"].map(|text| period(text).start());
    assert!(holds("2024", beijing) && holds("2024-01-01", beijing) && !holds("2024", london));
    assert!(holds("2023-12-31T18:00Z", beijing) && !holds("2023-12-31T18:01Z", beijing));
    assert!(beijing.to_key() < london.to_key());
    assert_eq!(beijing.year(), period("2024"));
    assert!(holds("9999", period("9999-12-31 23:59:59.999999").start()));
}

#[test]
fn no_text_panics_and_keys_sort_as_numbers_do() {
    let pieces = [
        "2024", "3", "12", "0", "99999", "20240305", "-", "/", ".", ":", ",", " ", "T", "Z", "+",
        "年", "月", "日", "十", "周", "民国", "e", "万", "mar", "pm", "分", "时", "(",
    ];
    let (mut random, mut numbers) = (fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..30_000 {
        let len = random.usize(1..12);
        let text: String = (0..len).filter_map(|_| random.choice(pieces)).collect();
        for kind in [Number, Dates] {
            if let Ok(Some(value)) = kind.parse(&text) {
                assert_reads(kind, &value.to_string(), &[&text]);
                if let Value::Number(number) = value {
                    numbers.push(number);
                }
            }
        }
    }
    numbers.sort_by(f64::total_cmp);
    assert!(numbers.len() > 100 && numbers[0] < 0.0);
    assert!(numbers.is_sorted_by_key(|&number| number::to_key(number)));
}

#[test]
fn a_guess_loses_no_value() {
    let guess = |name, texts: &[&str]| {
        let mut guess = KindGuess::default();
        texts.iter().for_each(|text| guess.see(text));
        guess.kind(name)
    };
    assert_eq!(guess("价格", &["1,299", "", "￥0.5", "面议"]), Number);
    assert_eq!(guess("year", &["2023", "2024"]), Number);
    assert_eq!(guess("views", &["1709568000"]), Number);
    assert_eq!(guess("created_at", &["1709568000"]), Dates);
    assert_eq!(guess("day", &["20240305", "N/A"]), Dates);
    assert_eq!(guess("day", &["2024/3/5", "1709568000", "2024"]), Dates);
    for codes in [
        &["100080", "010020"][..],
        &["4912345678901234", "1"],
        &["1712345678901234567"],
        &["+8613800138000"],
        &["12", "12b"],
        &["无"],
    ] {
        assert_eq!(guess("code", codes), Keyword, "{codes:?}");
    }
}

#[test]
fn a_field_keeps_its_kind() {
    let mut schema = Schema::default();
    let mut declare = |text: &str| schema.declare(&text.parse()?);
    for text in ["价格：Number", "Tag", "价格", "dc:creator:keyword"] {
        declare(text).unwrap();
    }
    for text in ["价格:date", "price:nubmer", ":date"] {
        assert!(declare(text).is_err(), "{text}");
    }
    assert_eq!(schema.find("tag").unwrap().name, "Tag");
    assert_eq!(
        schema.find("date").unwrap_err().to_string(),
        "there is no field \"date\"; the index has 价格:number, Tag:keyword, dc:creator:keyword"
    );
}

#[test]
fn only_a_keyword_has_several_values() {
    let tags = Keyword.parse_list(["乙", " 甲", "", "乙"]).unwrap();
    assert_eq!(tags, Some(Value::Keywords(vec!["乙".into(), "甲".into()])));
    assert_eq!(Number.parse_list(["5"]), Ok(Some(Value::Number(5.0))));
    assert!(Number.parse_list(["5", "6"]).is_err());
}

#[test]
fn any_whitespace_may_part_a_day_from_its_time() {
    let parse = |text: &str| FieldKind::Date.parse(text).unwrap().unwrap().to_string();
    for space in ['\t', '\u{b}', '\u{3000}'] {
        let text = format!("2024-03-05{space}15:04");
        assert_eq!(parse(&text), parse("2024-03-05 15:04"));
    }
}
