//! Finds the user's Spark and JDK, and compiles the job with them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use xxhash_rust::xxh3::Xxh3;

use crate::error::{At, Result, SparkError};

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../java/", $name)))),*] };
}

const SOURCES: [(&str, &str); 7] = sources![
    "Child.java",
    "Cluster.java",
    "IndexJob.java",
    "Message.java",
    "StepFailure.java",
    "Storage.java",
    "Task.java"
];

pub(crate) struct Spark {
    pub submit: PathBuf,
    pub home: PathBuf,
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// A program under `$home/bin` if that variable is set, as Spark's own scripts look; else on PATH.
fn find_program(name: &str, home: &str) -> Result<PathBuf, String> {
    // On Windows, the `spark-submit` with no ending is a script for other systems.
    let endings: &[&str] = if cfg!(windows) {
        &["exe", "cmd"]
    } else {
        &[""]
    };
    let runnable = |path: &Path| {
        let mut names = endings.iter().map(|ending| path.with_extension(ending));
        names.find(|path| path.is_file())
    };
    if let Some(directory) = variable(home) {
        let path = Path::new(&directory).join("bin").join(name);
        return runnable(&path)
            .ok_or_else(|| format!("{home} is set, but there is no {}", path.display()));
    }
    env::split_paths(&variable("PATH").unwrap_or_default())
        .find_map(|directory| runnable(&directory.join(name)))
        .ok_or_else(|| format!("{name} is not on PATH"))
}

impl Spark {
    pub fn find() -> Result<Self> {
        let submit = find_program("spark-submit", "SPARK_HOME").map_err(SparkError::NoSpark)?;
        let real = submit.canonicalize().at(&submit)?;
        let bin = real.parent().unwrap_or(&real);
        let home = (variable("SPARK_HOME").map(PathBuf::from).into_iter())
            .chain(bin.parent().map(Path::to_owned))
            .chain(std::iter::once_with(|| pip_home(bin)).flatten())
            .find(|home| home.join("jars").is_dir());
        let home = home.ok_or_else(|| {
            SparkError::NoSpark(format!("the jars of {} were not found", submit.display()))
        })?;
        Ok(Self { submit, home })
    }

    /// Writes the compiled job to `jar`. It is kept in the user's cache, if that can be written.
    pub fn write_job(&self, jar: &Path) -> Result<()> {
        let libraries = self.libraries()?;
        let mut hash = Xxh3::new();
        for (_, source) in SOURCES {
            hash.update(source.as_bytes());
        }
        for library in &libraries {
            hash.update(library.as_os_str().as_encoded_bytes());
        }
        let name = format!("spark-job-{:016x}.jar", hash.digest());
        let cached = cache_directory().map(|directory| directory.join(name));
        if cached
            .as_ref()
            .is_some_and(|cached| fs::copy(cached, jar).is_ok())
        {
            return Ok(());
        }
        self.compile(&libraries, jar)?;
        if let Some(cached) = cached {
            // Without a cache the next job compiles again, and that is all.
            let _ = copy_atomically(jar, &cached);
        }
        Ok(())
    }

    /// Spark's jars, whose names carry their versions, and Hadoop's if Spark came without them.
    fn libraries(&self) -> Result<Vec<PathBuf>> {
        let mut entries = vec![self.home.join("jars/*")];
        entries.extend(env::split_paths(&self.hadoop_classpath()?));
        let mut libraries = Vec::new();
        for entry in entries {
            match entry.parent().filter(|_| entry.ends_with("*")) {
                Some(directory) if directory.is_dir() => {
                    for file in fs::read_dir(directory).at(directory)? {
                        libraries.push(file.at(directory)?.path());
                    }
                }
                _ => libraries.push(entry),
            }
        }
        libraries.retain(|path| path.extension().is_some_and(|extension| extension == "jar"));
        libraries.sort();
        Ok(libraries)
    }

    /// `SPARK_DIST_CLASSPATH` as `spark-submit` will see it, once `conf/spark-env.sh` has run.
    fn hadoop_classpath(&self) -> Result<OsString> {
        const SCRIPT: &str =
            r#". "$SPARK_HOME/bin/load-spark-env.sh" >&2; printf %s "$SPARK_DIST_CLASSPATH""#;
        let mut shell = Command::new("bash");
        shell.args(["-c", SCRIPT]).env("SPARK_HOME", &self.home);
        let output = shell.output().at("bash")?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned().into())
    }

    fn compile(&self, libraries: &[PathBuf], jar: &Path) -> Result<()> {
        let javac = find_program("javac", "JAVA_HOME").map_err(SparkError::NoJdk)?;
        let archiver = find_program("jar", "JAVA_HOME").map_err(SparkError::NoJdk)?;
        let work = tempfile::tempdir().at(env::temp_dir())?;
        let mut compile = Command::new(&javac);
        // Executors may run an older Java than this machine. JDK 8 has no such flag, nor need.
        let version = Command::new(&javac).arg("-version").output().at(&javac)?;
        if !version.stderr.starts_with(b"javac 1.") {
            compile.args(["--release", "8"]);
        }
        let classpath = env::join_paths(libraries).map_err(std::io::Error::other);
        compile.args(["-proc:none", "-nowarn", "-encoding", "UTF-8", "-classpath"]);
        compile
            .arg(classpath.at(&self.home)?)
            .arg("-d")
            .arg(work.path());
        for (name, source) in SOURCES {
            let path = work.path().join(name);
            fs::write(&path, source).at(&path)?;
            compile.arg(path);
        }
        let mut archive = Command::new(&archiver);
        archive
            .arg("cfe")
            .arg(jar)
            .args(["zici.spark.IndexJob", "-C"]);
        archive.arg(work.path()).arg("zici");
        for mut command in [compile, archive] {
            let output = command.output().at(command.get_program())?;
            if !output.status.success() {
                let said = String::from_utf8_lossy(&output.stderr);
                return Err(SparkError::Compile {
                    spark_home: self.home.clone(),
                    output: said.lines().take(12).collect::<Vec<_>>().join("\n"),
                });
            }
        }
        Ok(())
    }
}

/// pip puts the scripts in one place and the jars in another, which only its Python knows.
fn pip_home(bin: &Path) -> Option<PathBuf> {
    const SCRIPT: &str = "import importlib.util, os, sys; \
        sys.path[:] = filter(None, sys.path); \
        print(os.path.dirname(importlib.util.find_spec('pyspark').origin))";
    let chosen = ["PYSPARK_DRIVER_PYTHON", "PYSPARK_PYTHON"].map(variable);
    let usual = [bin.join("python3").into(), "python3".into()];
    chosen
        .into_iter()
        .flatten()
        .chain(usual)
        .find_map(|python| {
            let output = Command::new(python).args(["-c", SCRIPT]).output().ok()?;
            let home = String::from_utf8(output.stdout).ok()?;
            output.status.success().then(|| home.trim_end().into())
        })
}

fn cache_directory() -> Option<PathBuf> {
    let usual = || Some(env::home_dir()?.join(".cache"));
    let cache = variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(usual);
    Some(cache?.join("zici"))
}

fn copy_atomically(from: &Path, to: &Path) -> std::io::Result<()> {
    let directory = to.parent().unwrap_or(to);
    fs::create_dir_all(directory)?;
    let draft = tempfile::NamedTempFile::new_in(directory)?;
    fs::copy(from, &draft)?;
    draft.as_file().sync_all()?;
    draft.persist(to)?;
    Ok(())
}
