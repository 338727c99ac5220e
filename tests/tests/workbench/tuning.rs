//! `zici tune`.

use zici_tests::Sandbox;

use super::{TOPICS, answer, assert_near, run, write_set};

#[test]
fn a_real_gain_is_found_and_the_printed_command_applies_it() {
    let (sandbox, mut documents, mut queries) = (Sandbox::new(), Vec::new(), Vec::new());
    for (number, topic) in TOPICS.chars().enumerate() {
        // The default `b` marks the long, relevant document down too far.
        documents.push((
            format!("long{number}"),
            format!("{topic}，{topic}，{topic}，{}", "其余".repeat(50)),
        ));
        documents.push((format!("short{number}"), format!("{topic}，别的")));
        queries.push((topic.to_string(), format!("long{number}")));
    }
    write_set(&sandbox, "set", &documents, &queries);
    let tuning = answer(&sandbox, "tune set");
    assert_near(
        &tuning["before"],
        answer(&sandbox, "eval retrieval set")["ndcg@10"]
            .as_f64()
            .unwrap(),
    );
    assert!(tuning["before"].as_f64().unwrap() < 0.7 && tuning["p"].as_f64().unwrap() < 0.001);
    assert_eq!(tuning["after"], 1.0);
    assert_eq!(
        tuning["constants"]["pair_weight"],
        tuning["defaults"]["pair_weight"]
    );

    run(&sandbox, "index set/corpus.jsonl -o INDEX").success();
    run(
        &sandbox,
        tuning["command"]
            .as_str()
            .unwrap()
            .strip_prefix("zici ")
            .unwrap(),
    )
    .success();
    assert_eq!(
        answer(&sandbox, "eval retrieval set --index INDEX")["ndcg@10"],
        1.0
    );
    assert!(
        run(&sandbox, "tune set")
            .stdout
            .contains("beyond noise. To apply it:\n  zici configure")
    );
}

#[test]
fn random_labels_give_no_significant_gain() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(0));
    let mut documents = Vec::new();
    for topic in TOPICS.chars() {
        for number in 0..6 {
            let text = format!("{topic}，").repeat(random.usize(1..5))
                + &"其余".repeat(random.usize(..20));
            documents.push((format!("{topic}{number}"), text));
        }
    }
    let mut significant = 0;
    for _ in 0..20 {
        let label = |topic: char| (topic.to_string(), format!("{topic}{}", random.usize(..6)));
        write_set(
            &sandbox,
            "set",
            &documents,
            &TOPICS.chars().map(label).collect::<Vec<_>>(),
        );
        significant += usize::from(answer(&sandbox, "tune set")["significant"] == true);
    }
    assert!(significant <= 2, "{significant}");
}
