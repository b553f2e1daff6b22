//! Loads what `sr build` writes, and answers its conformance cases. README.md says how to run it.

mod content;
mod engine;
mod features;

use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

const USAGE: &str = "usage: conformance BUILD_DIR, or conformance --read FILE...";

/// A row of cases.jsonl.
#[derive(Deserialize)]
struct Case {
    #[serde(flatten)]
    moment: Moment,
    #[serde(flatten)]
    state: engine::State,
    #[serde(flatten)]
    answer: Answer,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Answer {
    expect: engine::Weights,
    #[serde(default)]
    options: BTreeSet<String>,
    #[serde(default = "always")]
    present: bool,
}

fn always() -> bool {
    true
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Moment {
    Dialogue(engine::Talk),
    Monologue(engine::Prompt),
    Automatic {},
}

/// Print each row on which this engine differs, and return whether there was none.
fn answer_cases(build: &Path) -> Result<bool, String> {
    let (lines, world) = (content::load_lines(build)?, content::load_world(build)?);
    let path = build.join("cases.jsonl");
    let rows = std::fs::read_to_string(&path)
        .map_err(|error| format!("{}: {error}. `sr build --cases` writes it.", path.display()))?;
    let (mut total, mut agreed) = (0, 0);
    for row in rows.lines() {
        total += 1;
        let case: Case = serde_json::from_str(row).map_err(|error| format!("{}:{total}: {error}", path.display()))?;
        let state = &case.state;
        let only = |expect| Answer { expect, options: BTreeSet::new(), present: true };
        let got = match &case.moment {
            Moment::Dialogue(talk) => Answer {
                expect: engine::dialogue(&lines, &world, talk, state),
                options: engine::options(&lines, &world, talk, state),
                present: engine::is_present(&world, talk, state),
            },
            Moment::Monologue(prompt) => only(engine::monologue(&lines, &world, prompt, state)),
            Moment::Automatic {} => only(engine::automatic(&world, state)),
        };
        if got == case.answer {
            agreed += 1;
        } else {
            println!("{}:{total}: expected {:?}, got {got:?}\n  {row}", path.display(), case.answer);
        }
    }
    if total == 0 {
        return Err(format!("{} has no cases, so nothing was checked.", path.display()));
    }
    println!("{agreed} of {total} cases agree.");
    Ok(agreed == total)
}

/// Print a row of JSON for each file: its lines and facts, or why it was refused. Return whether all were read.
fn print_files(paths: &[String]) -> bool {
    let mut all_read = true;
    for path in paths {
        match content::read_file(Path::new(path)) {
            Ok(file) => println!("{}", serde_json::json!(file)),
            Err(error) => {
                println!("{}", serde_json::json!({ "error": error }));
                all_read = false;
            }
        }
    }
    all_read
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [flag, paths @ ..] if flag == "--read" && !paths.is_empty() => Ok(print_files(paths)),
        [build] if !build.starts_with('-') => answer_cases(Path::new(build)),
        _ => Err(USAGE.to_string()),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(message) => {
            eprintln!("{message}");
            ExitCode::from(2)
        }
    }
}
