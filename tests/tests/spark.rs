//! `zici index --spark` against a build on one machine, on a real master with two workers.
#![cfg(unix)]

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use zici_tests::{Run, Sandbox, binary, workspace_root};

/// Small heaps and quick starts, and nothing that listens beyond loopback.
const SETTINGS: &[&str] = &[
    "--spark-option=--driver-memory=512m",
    "--spark-option=--executor-memory=512m",
    "--conf=spark.ui.enabled=false",
    "--conf=spark.driver.extraJavaOptions=-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
    "--conf=spark.executor.extraJavaOptions=-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
];

struct Cluster {
    url: String,
    /// The cluster stops when this one's standard input closes, as this process ends.
    _script: Child,
}

fn has_spark() -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|dir| dir.join("spark-submit").is_file());
    if !found {
        assert!(
            std::env::var_os("CI").is_none(),
            "CI needs spark-submit on PATH"
        );
        // Unlike `eprintln!`, this is not captured.
        let note = b"skipped a Spark test: spark-submit is not on PATH (pip install pyspark)\n";
        std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
    }
    found
}

/// The cluster, for one test at a time. `None` if there is no Spark to test with.
fn cluster() -> Option<MutexGuard<'static, Cluster>> {
    static CLUSTER: LazyLock<Mutex<Cluster>> = LazyLock::new(|| {
        let logs = format!("{}/spark", env!("CARGO_TARGET_TMPDIR"));
        fs::remove_dir_all(&logs).ok();
        let mut script = Command::new(workspace_root().join("spark/loopback-cluster"));
        script
            .arg(logs)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut script = script.spawn().unwrap();
        let mut lines = BufReader::new(script.stdout.take().unwrap()).lines();
        let url = lines.next().expect("the cluster starts").unwrap();
        Mutex::new(Cluster {
            url,
            _script: script,
        })
    });
    has_spark().then(|| CLUSTER.lock().unwrap_or_else(PoisonError::into_inner))
}

/// `zici index ARGUMENTS --spark MASTER`.
fn submit(sandbox: &Sandbox, master: &str, arguments: &str) -> Command {
    let mut command = sandbox.zici();
    command.arg("index").args(arguments.split(' '));
    command.args(["--spark", master]).args(SETTINGS);
    command.env("SPARK_LOCAL_IP", "127.0.0.1");
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// Makes `viewfs://t/x` the sandbox's `viewfs:/t/x`. Hadoop then reaches it through a scheme that
/// is not `file`, and a local build by the very same words, so both give the same ids.
fn mount(sandbox: &Sandbox) -> [String; 2] {
    let root = sandbox.path("viewfs:/t/x");
    fs::create_dir_all(&root).unwrap();
    symlink(root, sandbox.path("mounted")).unwrap();
    let target = sandbox.path("mounted").display().to_string();
    [
        format!("--conf=spark.hadoop.fs.viewfs.mounttable.t.link./x=file://{target}"),
        // Without .crc files, which no remote file system has.
        "--conf=spark.hadoop.fs.file.impl=org.apache.hadoop.fs.RawLocalFileSystem".into(),
    ]
}

fn zici(sandbox: &Sandbox, arguments: &str) -> Run {
    sandbox.run(arguments.split(' '))
}

fn sentence(seed: usize) -> String {
    const WORDS: [&str; 11] = [
        "北京",
        "京城",
        "云原生",
        "数据库",
        "检索",
        "中文",
        "，",
        "Linux",
        "系统",
        "下雪",
        "貓",
    ];
    (0..4 + seed % 9)
        .map(|at| WORDS[(seed * (at + 3) + at * at) % WORDS.len()])
        .collect()
}

/// Records without ids, with ids of their own, with ids that recur far apart, and broken ones.
fn records(count: usize) -> String {
    let record = |n| match n % 100 {
        7 => "{\"text\": \"没有结尾\n".to_owned(),
        8 => "\n".to_owned(),
        9 => format!(
            "{{\"text\":\"{}\"}}\r\n",
            sentence(n).repeat(if n == 309 { 900 } else { 1 })
        ),
        ..30 => format!("{{\"text\":\"{}\"}}\n", sentence(n)),
        30..50 => format!(
            "{{\"id\":\"again{}\",\"text\":\"第{n}版{}\"}}\n",
            n % 37,
            sentence(n)
        ),
        _ => format!(
            "{{\"id\":{n},\"title\":\"{}\",\"text\":\"{}\"}}\n",
            sentence(n + 1),
            sentence(n)
        ),
    };
    (0..count).map(record).collect()
}

fn gbk_page(number: usize) -> Vec<u8> {
    let title = b"\xD6\xD0\xCE\xC4\xBC\xEC\xCB\xF7".as_slice(); // 中文检索
    let body = b"\xB1\xB1\xBE\xA9\xCF\xC2\xD1\xA9\xA1\xA3".repeat(number + 1); // 北京下雪。
    let head = b"<html><head><meta charset=gb2312><title>";
    [
        head,
        title,
        b"</title></head><body><p>",
        &body,
        b"</p></body></html>",
    ]
    .concat()
}

fn files(sandbox: &Sandbox, directory: &str) -> Vec<String> {
    let name = |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string();
    let entries = fs::read_dir(sandbox.path(directory)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| name(entry).unwrap()).collect();
    names.sort();
    names
}

/// Asserts that `spark`, which built `index`, did all that `zici index ARGUMENTS` does.
#[track_caller]
fn assert_as_local(sandbox: &Sandbox, spark: &Run, index: &str, arguments: &str) {
    let local = zici(sandbox, &format!("index {arguments} -o local")).success();
    let [summary, local_summary] = [spark, &local].map(|run| {
        let mut summary = run.json();
        assert!(summary["seconds"].take().is_number());
        summary
    });
    assert_eq!(summary, local_summary);
    let [warnings, local_warnings] = [spark, &local].map(|run| {
        let lines = run
            .stderr
            .lines()
            .filter(|line| !line.contains("waiting for executors"));
        let mut lines: Vec<_> = lines.collect();
        lines.sort();
        lines
    });
    assert_eq!(warnings, local_warnings);

    let dump = |index| zici(sandbox, &format!("dump {index}")).success().stdout;
    assert!(dump(index) == dump("local"), "the dumps differ");
    for query in ["北京下雪", "云原生数据库", "linux"] {
        let hits = |index| {
            let found = zici(sandbox, &format!("search {index} {query} -k 50 --json"));
            found.success().json()["hits"].take()
        };
        assert_eq!(hits(index), hits("local"), "{query}");
    }
    zici(sandbox, &format!("check {index}")).success();
    let manifest = fs::read_to_string(sandbox.path(index).join("zici.manifest")).unwrap();
    let mut strays = files(sandbox, index);
    strays.retain(|name| !manifest.contains(name));
    assert_eq!(strays, ["zici.index", "zici.manifest"]);
}

/// An executor's binary that runs `script` and then becomes zici. `$2` is the step.
fn wrapper(sandbox: &Sandbox, script: &str) {
    let (zici, here) = (binary().display(), sandbox.path(""));
    let head = format!("#!/bin/sh\nzici='{zici}' here='{}'", here.display());
    let path = sandbox.write(
        "wrapper",
        format!("{head}\n{script}\nexec \"$zici\" \"$@\"\n"),
    );
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let check = |_| holds() || (std::thread::sleep(Duration::from_millis(100)), false).1;
    assert!((0..1200).any(check), "gave up waiting until {what}");
}

fn has_ended(sandbox: &Sandbox, pid_file: &str) -> bool {
    let pid = fs::read_to_string(sandbox.path(pid_file)).unwrap();
    let state = Run::of(Command::new("ps").args(["-o", "stat=", "-p", pid.trim()])).stdout;
    state.trim().is_empty() || state.contains('Z')
}

#[test]
fn split_records_gbk_pages_and_duplicate_ids_equal_a_local_build() {
    let Some(cluster) = cluster() else { return };
    let sandbox = Sandbox::new();
    sandbox.write(
        "in/记录 12:30 #1%20.jsonl",
        format!("\u{FEFF}{}", records(1500)),
    );
    sandbox.write("in/unnamed", records(400).trim_end());
    sandbox.write(
        "in/array.json",
        format!(
            "[{}{{\"text\":\"完\"}}]",
            "{\"text\":\"数组\"},\n".repeat(1200)
        ),
    );
    let utf16 = "\u{FEFF}".to_owned() + &records(200);
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("in/utf16.jsonl", utf16);
    for number in 0..30 {
        sandbox.write(format!("in/pages/{number}.html"), gbk_page(number));
    }
    if cfg!(target_os = "linux") {
        sandbox.write(OsStr::from_bytes(b"in/\xD6\xD0.html"), gbk_page(3));
    }
    for name in ["gbk.zip", "libreoffice.xls", "reportlab.pdf", "scanned.pdf"] {
        let fixtures = zici_tests::workspace_root().join("corpora/tests/fixtures");
        sandbox.write(format!("in/{name}"), fs::read(fixtures.join(name)).unwrap());
    }
    sandbox.write("in/.hidden", "隐藏");
    sandbox.write("in/empty.txt", "");
    sandbox.write(
        "in/damaged.txt",
        ["北京下雪".repeat(9).as_bytes(), b"\xFF"].concat(),
    );
    sandbox.write("in/left.log", "不要");
    symlink("nowhere", sandbox.path("in/dangling")).unwrap();
    sandbox.write("a.csv", "id,text\nagain3,最后的版本\n");

    let arguments = "./in a.csv --glob !*.log --shards 3 --json";
    let extra = format!("{arguments} -o out --split-size 16K --spark-log log");
    let built = Run::of(&mut submit(&sandbox, &cluster.url, &extra)).success();
    assert_as_local(&sandbox, &built, "out", arguments);
    assert!(built.json()["qualified"].as_u64().unwrap() > 250);
    built.says("12:30 #1%20.jsonl:1408").says("not valid UTF-8");
    let log = fs::read_to_string(sandbox.path("log")).unwrap();
    assert!(
        log.contains("task 10.0 in stage 1.0"),
        "the files were not split"
    );
    let last = zici(&sandbox, "search out 最后的版本 --exact --json").success();
    assert_eq!(last.json()["hits"][0]["id"], "again3@a.csv:2");

    // Sources and hashes are as a local build records them, so a sync finds just the change.
    fs::remove_file(sandbox.path("in/pages/0.html")).unwrap();
    sandbox.write("in/pages/new.txt", "新的一页");
    let synced = zici(&sandbox, "add out in/pages --sync --json")
        .success()
        .json();
    assert_eq!(
        [&synced["added"], &synced["unchanged"], &synced["deleted"]],
        [1, 29, 1]
    );
}

#[test]
fn jieba_with_a_dictionary_rebuilds_an_index_on_another_file_system() {
    let Some(cluster) = cluster() else { return };
    let sandbox = Sandbox::new();
    let mount = mount(&sandbox);
    sandbox.write("my.dict", "云原生数据库 100\n");
    let lines: String = (0..1500).map(|n| sentence(n) + "\n").collect();
    sandbox.write("mounted/in/行.txt", lines + "云原生数据库");
    sandbox.write("mounted/in/deep/er/page.html", gbk_page(5));
    sandbox.write("mounted/in/deep-records.jsonl", records(60));
    sandbox.write("mounted/in/.git/config", "隐藏");
    sandbox.write("mounted/in/left.log", "不要");
    zici(&sandbox, "index my.dict -o mounted/in/index").success();
    sandbox.write(
        "mounted/in/index/zici-0123456789abcdef.segment",
        "of a failed attempt",
    );

    let arguments = "viewfs://t/x/in -a jieba --user-dict my.dict --lines --no-store \
                     --glob !*.log --shards 2 --json";
    let extra = format!("{arguments} -o viewfs://t/x/in/index --split-size 32K");
    let built = Run::of(submit(&sandbox, &cluster.url, &extra).args(mount)).success();
    assert_as_local(&sandbox, &built, "mounted/in/index", arguments);
    let dump = zici(&sandbox, "dump mounted/in/index").stdout;
    let term = dump.lines().find(|line| line.starts_with("云原生数据库\t"));
    assert!(term.unwrap().contains(r"viewfs\://t/x/in/行.txt\:1501:1;"));
}

#[test]
fn a_remote_index_is_replaced_only_by_force_when_a_file_cannot_be_read() {
    let Some(cluster) = cluster() else { return };
    let sandbox = Sandbox::new();
    let mount = mount(&sandbox);
    sandbox.write("mounted/in/a.txt", "甲的");
    sandbox.write("mounted/in/b.jsonl", r#"{"text":"乙的"}"#);
    zici(&sandbox, "index viewfs://t/x/in -o mounted/index").success();
    sandbox.write("mounted/in/b.jsonl", [0; 2000]);
    let rebuild = |flags: &str| {
        let arguments = format!("viewfs://t/x/in -o viewfs://t/x/index{flags}");
        Run::of(submit(&sandbox, &cluster.url, &arguments).args(&mount))
    };
    rebuild("").exits(2).says("in/b.jsonl").says("--force");
    zici(&sandbox, "search mounted/index 乙").success();
    rebuild(" --force").success();
    zici(&sandbox, "search mounted/index 乙").exits(1);
}

#[test]
fn executors_cut_by_a_model_that_only_the_driver_has() {
    let Some(cluster) = cluster() else { return };
    let sandbox = Sandbox::new();
    sandbox.write(
        "gold.txt",
        "他 吃了 饭 。\n我们 看了 电影 。\n我 喝了 水 。\n".repeat(3),
    );
    zici(&sandbox, "train gold.txt -o mine.model").success();
    let lines: String = (0..300).map(|n| sentence(n) + "\n").collect();
    sandbox.write("in.txt", lines + "他卖了房子。");
    let arguments = "in.txt -a mine.model --lines --shards 2 --json";
    let extra = format!("{arguments} -o index");
    let built = Run::of(&mut submit(&sandbox, &cluster.url, &extra)).success();
    assert_as_local(&sandbox, &built, "index", arguments);
    assert!(zici(&sandbox, "dump index").stdout.contains("卖了\t"));
}

#[test]
fn a_killed_executor_changes_nothing_and_takes_its_child_along() {
    let Some(cluster) = cluster() else { return };
    let sandbox = Sandbox::new();
    sandbox.write("in.jsonl", records(1500));
    // Once a shard is in the output, the next reducer kills its executor, and with that the
    // executor's share of the shuffle.
    wrapper(
        &sandbox,
        r#"if [ $2 = reduce ] && ls "$here"/out/*.segment >&2 && mkdir "$here/once"; then
             "$zici" delete "$here/out" 50 2>"$here/second-writer"
             echo $$ >"$here/child"
             (sleep 0.02; kill -9 $PPID) >&2 &
           fi"#,
    );
    let arguments = "in.jsonl --shards 6 --json";
    let extra = "-o out --split-size 32K --executor-binary wrapper --spark-log log \
                 --conf spark.speculation=true --conf spark.shuffle.io.maxRetries=0";
    let mut command = submit(&sandbox, &cluster.url, &format!("{arguments} {extra}"));
    let built = Run::of(&mut command).success();
    assert_as_local(&sandbox, &built, "out", arguments);
    let said = |name| fs::read_to_string(sandbox.path(name)).unwrap();
    assert!(said("log").contains("Lost executor"));
    assert!(said("second-writer").contains("another process is writing"));
    eventually("the child ends", || has_ended(&sandbox, "child"));
}

#[test]
fn a_failed_or_killed_job_leaves_the_previous_index() {
    let Some(cluster) = cluster() else { return };
    let sandbox = Sandbox::new();
    sandbox.write("old.txt", "旧的索引");
    sandbox.write("in.jsonl", "{\"text\":\"北京\"}\n".repeat(2000) + "{坏\n");
    zici(&sandbox, "index old.txt -o out").success();
    let before = files(&sandbox, "out");

    let local = zici(&sandbox, "index in.jsonl -o out --strict").exits(2);
    let arguments = "in.jsonl -o out --strict --split-size 16K";
    let failed = Run::of(&mut submit(&sandbox, &cluster.url, arguments)).exits(2);
    assert!(failed.says("in.jsonl:2001").stderr.ends_with(&local.stderr));
    assert_eq!(files(&sandbox, "out"), before);

    let stall = r#"echo $$ >"$here/pid"; mv "$here/pid" "$here/child"; exec cat 3>&1 >/dev/null"#;
    wrapper(&sandbox, stall);
    let arguments = "in.jsonl -o out --executor-binary wrapper";
    let mut command = submit(&sandbox, &cluster.url, arguments);
    let mut submitter = command.env("TMPDIR", sandbox.path("")).spawn().unwrap();
    eventually("a task starts", || sandbox.path("child").exists());
    submitter.kill().unwrap();
    submitter.wait().unwrap();
    eventually("the task ends", || has_ended(&sandbox, "child"));
    eventually("the lock is free", || {
        zici(&sandbox, "merge out").status == Some(0)
    });
    zici(&sandbox, "search out 旧的索引 --exact").success();
}

#[test]
fn a_prepared_job_runs_from_plain_spark_submit() {
    let Some(_turn) = cluster() else { return };
    let sandbox = Sandbox::new();
    sandbox.write("in.jsonl", records(60));
    let arguments = "in.jsonl -o out --shards 2 --spark-prepare it's";
    let line = Run::of(&mut submit(&sandbox, "local[2]", arguments))
        .success()
        .stdout;
    assert!(!sandbox.path("out").exists());
    let mut shell = Command::new("sh");
    shell.args(["-c", &line]).current_dir(sandbox.path(""));
    let ran = Run::of(shell.env("SPARK_LOCAL_IP", "127.0.0.1")).success();
    assert!(ran.stdout.contains(r#"zici: {"summary":{"documents":"#));
    zici(&sandbox, "index in.jsonl -o local").success();
    assert_eq!(
        zici(&sandbox, "dump out").success().stdout,
        zici(&sandbox, "dump local").stdout
    );
}

#[test]
fn a_spark_without_hadoop_finds_it_by_spark_env() {
    if !has_spark() {
        return;
    }
    let script = "import pyspark; print(pyspark.__path__[0], end='')";
    let real = Run::of(Command::new("python3").args(["-c", script])).success();
    let real = std::path::Path::new(&real.stdout);
    let sandbox = Sandbox::new();
    for directory in ["spark/jars", "hadoop"] {
        fs::create_dir_all(sandbox.path(directory)).unwrap();
    }
    symlink(real.join("bin"), sandbox.path("spark/bin")).unwrap();
    for jar in fs::read_dir(real.join("jars")).unwrap().flatten() {
        let is_hadoop = jar.file_name().as_bytes().starts_with(b"hadoop-");
        let directory = sandbox.path(if is_hadoop { "hadoop" } else { "spark/jars" });
        symlink(jar.path(), directory.join(jar.file_name())).unwrap();
    }
    sandbox.write("in.jsonl", records(3));
    let prepare = || {
        let mut command = submit(&sandbox, "local", "in.jsonl -o out --spark-prepare job");
        command.env("SPARK_HOME", sandbox.path("spark"));
        Run::of(command.env("XDG_CACHE_HOME", sandbox.path("cache")))
    };
    prepare().exits(2).says("org.apache.hadoop");
    let settings = "echo loading\nSPARK_DIST_CLASSPATH=$(echo \"$SPARK_HOME/../hadoop/*\")\n";
    sandbox.write("spark/conf/spark-env.sh", settings);
    prepare().success();
}

#[test]
fn a_failure_in_the_job_is_told_in_zicis_words_and_leaves_nothing() {
    let Some(_turn) = cluster() else { return };
    let sandbox = Sandbox::new();
    let mount = mount(&sandbox);
    let fails = |arguments| Run::of(submit(&sandbox, "local", arguments).args(&mount)).exits(2);
    sandbox.write("in/empty.txt", "");
    sandbox.write("mounted/mine/thesis.txt", "论文");
    sandbox.write("foreign", b"\x7FELF\0\0\0\0");

    fails("in -o viewfs://t/x/mine").says("exists and is not an index");
    assert_eq!(files(&sandbox, "mounted/mine"), ["thesis.txt"]);
    let nothing = fails("in -o viewfs://t/x/new").stderr;
    assert_eq!(nothing, zici(&sandbox, "index in -o new").exits(2).stderr);
    assert_eq!(files(&sandbox, "mounted"), ["mine"]);
    fails("mounted/mine -o new --executor-binary foreign").says("for its platform");
    fails("in -o new --spark-option=--no-such-flag").says("--no-such-flag");
    assert!(!sandbox.path("new").exists());

    let mut without_jdk = submit(&sandbox, "local", "in -o new");
    without_jdk.env("JAVA_HOME", sandbox.path("in"));
    let without_jdk = Run::of(without_jdk.env("XDG_CACHE_HOME", sandbox.path("cache")));
    without_jdk.exits(2).says("no JDK was found");
}

#[test]
fn mistakes_are_refused_before_spark_is_needed() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/a.txt", "北京");
    zici(&sandbox, "index mine -o index").success();
    for (arguments, message) in [
        ("mine -o out", "pip install pyspark"),
        ("gone -o out", "cannot read gone"),
        ("- -o out", "save it as a file"),
        ("index -o out", "is an index"),
        ("mine -o mine", "exists and is not an index"),
        ("mine -o out --shards 0", "1 to 4096 shards"),
        ("mine -o out --encoding klingon", "unknown encoding"),
        (
            "mine -o out --spark-option=--deploy-mode=cluster",
            "--spark-prepare",
        ),
    ] {
        let mut command = submit(&sandbox, "local", arguments);
        command
            .env("PATH", sandbox.path("mine"))
            .env_remove("SPARK_HOME");
        Run::of(&mut command).exits(2).says(message);
    }
    assert_eq!(files(&sandbox, ""), ["index", "mine"]);
}

#[test]
fn all_fields_have_the_kinds_of_a_local_build() {
    let Some(cluster) = cluster() else { return };
    let sandbox = Sandbox::new();
    let record = |n: usize| {
        let value = |last_number| {
            if n > last_number {
                "九".into()
            } else {
                n.to_string()
            }
        };
        let late = if n == 1200 { "2024/3/5" } else { "" };
        let (text, first, second) = (sentence(n), value(999), value(1000));
        format!(r#"{{"text":"{text}","甲":"{first}","乙":"{second}","迟":"{late}"}}"#) + "\n"
    };
    sandbox.write("a.jsonl", (1..=1200).map(record).collect::<String>());
    let arguments = "a.jsonl --all-fields --json";
    let extra = format!("{arguments} -o out --split-size 32K");
    let built = Run::of(&mut submit(&sandbox, &cluster.url, &extra)).success();
    assert_as_local(&sandbox, &built, "out", arguments);
    let [exported, local] = ["export out", "export local"].map(|line| zici(&sandbox, line).stdout);
    assert!(exported == local && exported.contains(r#""迟":"date""#));
    built.says("a.jsonl:1001: 乙");
}
