//! Regenerating, checking and certifying a folder of golden files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;

use serde_json::json;

use super::format::{Format, text_of};
use crate::Error;
use crate::api::{Session, Source, cannot, map, name_of};
use crate::cli::disk;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::{Terminal, note, print};
use crate::render::source::{SourceLanguage, identifier};

/// Write DIR/golden/NAME.json and .csv for each DIR/scenarios/NAME.toml
#[derive(Args)]
#[command(
    after_help = "Examples:\n  truearc golden data\n  truearc golden data --check\n  truearc golden data --check --certify\n  truearc golden data --language c,csharp"
)]
pub struct Golden {
    /// The folder that holds `scenarios`
    dir: PathBuf,
    /// Write nothing, and fail on any value that differs, any missing file or orphaned file
    #[arg(long)]
    check: bool,
    /// Recompute every value with MPFR (feature `mpfr`). A stored file whose scenario is unchanged
    /// is judged as it stands, not rewritten
    #[arg(long)]
    certify: bool,
    /// Also write each as source code. A language that the folder has already is kept up to date
    #[arg(long = "language", value_name = "NAME,..", value_delimiter = ',', ignore_case = true)]
    languages: Vec<SourceLanguage>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// One scenario's results.
struct Entry {
    files: Vec<Output>,
    /// Whether the stored files are to be judged, and left as they are.
    is_judged: bool,
    certificate: Certificate,
}

struct Output {
    path: PathBuf,
    /// The new text, and the values in which the stored one differs; `None` if the texts are the same.
    change: Option<(String, Vec<String>)>,
}

#[derive(Default)]
struct Certificate {
    values: usize,
    misrounded: Vec<String>,
    failures: Vec<String>,
}

/// The files in a folder that have one of the extensions, in order. Hidden files are left out.
fn list(folder: &Path, extensions: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<PathBuf>>>()?;
    paths.retain(|path| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden
            && path.extension().is_some_and(|found| {
                extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted))
            })
    });
    paths.sort();
    Ok(paths)
}

impl Golden {
    pub fn run(self, terminal: &Terminal) -> Outcome {
        if self.certify && cfg!(not(feature = "mpfr")) {
            return Err(Failure::bad_input(
                "--certify needs the `mpfr` feature, which this build lacks\n  \
                 help: install `m4` and a C compiler, then build again with `--features mpfr`",
            ));
        }
        let extensions: Vec<&str> = Format::all().map(Format::extension).collect();
        let mut stored = list(&self.dir.join("golden"), &extensions).unwrap_or_default();
        stored.retain(|path| Format::of(path).is_some());
        let is_wanted = |format: &Format| match format {
            Format::Source(language) if !self.languages.contains(language) => {
                stored.iter().any(|path| Format::of(path) == Some(*format))
            }
            _ => true,
        };
        let formats: Vec<Format> = Format::all().filter(is_wanted).collect();
        if !self.check {
            self.sweep(&stored);
        }
        let entries = self.compute_all(terminal, &formats)?;
        let outputs = || entries.iter().flat_map(|entry| &entry.files);
        let orphans: Vec<String> = stored
            .iter()
            .filter(|path| outputs().all(|output| output.path != **path))
            .map(|path| name_of(path))
            .collect();

        let (mut differences, mut changes, mut pending) = (Vec::new(), Vec::new(), Vec::new());
        for entry in &entries {
            for (path, (text, found)) in entry
                .files
                .iter()
                .filter_map(|output| Some((&output.path, output.change.as_ref()?)))
            {
                let lines = found.iter().map(|line| format!("{}: {line}", path.display()));
                if entry.is_judged {
                    differences.extend(lines);
                } else {
                    changes.extend(lines);
                    pending.push((path, text));
                }
            }
        }
        let orphan_lines = orphans.iter().map(|path| {
            format!("{path}: orphaned: no scenario has this name; delete it if that is meant")
        });
        if self.check {
            differences.extend(orphan_lines)
        } else {
            orphan_lines.for_each(note)
        }
        let gather = |part: fn(&Certificate) -> &Vec<String>| {
            entries
                .iter()
                .flat_map(|entry| part(&entry.certificate))
                .cloned()
                .collect::<Vec<String>>()
        };
        let (misrounded, failures) = (
            gather(|certificate| &certificate.misrounded),
            gather(|certificate| &certificate.failures),
        );
        let passed = differences.is_empty() && failures.is_empty();
        if passed {
            self.write(&pending)?
        } else {
            (changes, pending) = (Vec::new(), Vec::new())
        }

        let values: usize = entries.iter().map(|entry| entry.certificate.values).sum();
        if self.json {
            let written: Vec<String> = pending.iter().map(|(path, _)| name_of(path)).collect();
            let certified = self.certify.then(
                || json!({ "values": values, "misrounded": misrounded, "failures": failures }),
            );
            print(format_args!(
                "{:#}",
                json!({ "passed": passed, "scenarios": entries.len(), "written": written, "differences": differences, "orphans": orphans, "certified": certified })
            ))?;
        } else {
            let mut lines = [changes, differences, failures.clone(), misrounded.clone()].concat();
            if self.certify {
                lines.push(format!("certified {values} values with MPFR: {} not correctly rounded, {} outside the promise", misrounded.len(), failures.len()));
            }
            if passed {
                lines.push(format!(
                    "{} scenarios: {} files written, {} up to date",
                    entries.len(),
                    pending.len(),
                    formats.len() * entries.len() - pending.len()
                ));
            }
            print(lines.join("\n"))?;
        }
        let advice = format!(
            "the golden files are not as computed; if the change is meant, run `truearc golden {}`",
            self.dir.display()
        );
        if passed { Ok(()) } else { Err(Error::no_solution(advice).into()) }
    }

    /// Every scenario is computed before anything is written, so a bad one damages nothing.
    fn compute_all(&self, terminal: &Terminal, formats: &[Format]) -> Outcome<Vec<Entry>> {
        let folder = self.dir.join("scenarios");
        let scenarios = list(&folder, &["toml"]).map_err(|error| {
            Failure::bad_input(format!(
                "cannot read {}: {error}\n  help: `golden DIR` reads DIR/scenarios/NAME.toml; \
                 `truearc init DIR --catalogue` makes such a folder",
                folder.display()
            ))
        })?;
        if scenarios.is_empty() {
            return Err(Failure::bad_input(format!(
                "{} has no .toml files; `truearc init --catalogue` writes some",
                folder.display()
            )));
        }
        let has_source = formats.iter().any(|it| matches!(it, Format::Source(_)));
        let mut names = BTreeMap::new();
        for path in &scenarios {
            let (name, shared) = if has_source {
                (identifier(&stem(path)), "name in source code")
            } else {
                (stem(path), "golden file")
            };
            if let Some(first) = names.insert(name, path) {
                let (first, path) = (first.display(), path.display());
                return Err(Failure::bad_input(format!(
                    "{first} and {path} would share one {shared}"
                )));
            }
        }
        let results = map(terminal, &scenarios, |path| self.compute(terminal, path, formats));
        let failures: Vec<&Failure> =
            results.iter().filter_map(|result| result.as_ref().err()).collect();
        let status = failures.iter().map(|failure| failure.status).min();
        let messages: Vec<&str> = failures
            .iter()
            .map(|failure| failure.message.as_str())
            .chain(["nothing was written"])
            .collect();
        match status {
            Some(status) => Err(Failure { status, message: messages.join("\n") }),
            None => results.into_iter().collect(),
        }
    }

    fn compute(&self, terminal: &Terminal, path: &Path, formats: &[Format]) -> Outcome<Entry> {
        let scenario = Session::new(terminal).scenario(&Source::file(path))?;
        let about = |error: Error| error.in_file(path.display());
        let fresh = crate::Golden::new(&scenario).map_err(about)?;
        let stored_path = |extension: &str| {
            self.dir
                .join("golden")
                .join(path.file_name().unwrap_or_default())
                .with_extension(extension)
        };
        let to_certify = if self.certify { read_stored(&stored_path("json"))? } else { None };
        let to_certify = to_certify.and_then(|text| crate::Golden::from_json(&text).ok());
        let to_certify = to_certify.filter(|stored| stored.scenario() == &scenario);
        let name = stem(path);
        // All are compared before any is kept, since each text may take a hundred megabytes.
        let compare = |&format: &Format| {
            let path = stored_path(format.extension());
            let found = match read_stored(&path)? {
                Some(_) if Format::of(&path).is_none() => {
                    let path = path.display();
                    return Err(Failure::bad_input(format!(
                        "{path} was not written by truearc; move it"
                    )));
                }
                Some(stored) if stored == format.write(&name, &fresh)? => None,
                Some(stored) => Some(format.differences(&stored, &name, &fresh)),
                None => Some(vec![if self.check { "missing" } else { "new" }.to_owned()]),
            };
            Ok((path, found, format))
        };
        let compared = formats.iter().map(compare).collect::<Outcome<Vec<_>>>()?;
        let files = compared.into_iter().map(|(path, found, format)| {
            let change = found.map(|found| Ok::<_, Failure>((format.write(&name, &fresh)?, found)));
            Ok(Output { path, change: change.transpose()? })
        });
        Ok(Entry {
            is_judged: self.check || (to_certify.is_some() && stored_path("csv").exists()),
            certificate: self
                .certificate(to_certify.as_ref().unwrap_or(&fresh), &stored_path("json"))
                .map_err(about)?,
            files: files.collect::<Outcome<_>>()?,
        })
    }

    #[cfg(feature = "mpfr")]
    fn certificate(
        &self,
        golden: &crate::Golden,
        path: &Path,
    ) -> Result<Certificate, crate::Error> {
        let found = self
            .certify
            .then(|| truearc_oracle::mpfr::certify(golden))
            .transpose()?
            .unwrap_or_default();
        let named = |lines: Vec<truearc_oracle::mpfr::Finding>| {
            lines.iter().map(|line| format!("{}: {line}", path.display())).collect()
        };
        Ok(Certificate {
            values: found.values,
            misrounded: named(found.misrounded),
            failures: named(found.failures),
        })
    }

    #[cfg(not(feature = "mpfr"))]
    fn certificate(&self, _: &crate::Golden, _: &Path) -> Result<Certificate, crate::Error> {
        Ok(Certificate::default())
    }

    fn write(&self, pending: &[(&PathBuf, &String)]) -> Outcome {
        let folder = self.dir.join("golden");
        if !pending.is_empty() {
            fs::create_dir_all(&folder).map_err(|error| cannot("create", &folder, error))?;
        }
        // A file that must not be replaced is found before any is.
        let target = |path| disk::target(path).map_err(|error| cannot("write", path, error));
        let targets =
            pending.iter().map(|(path, _)| target(path)).collect::<Result<Vec<_>, _>>()?;
        pending.iter().zip(targets).try_for_each(|((path, text), target)| {
            disk::replace(&target, text.as_bytes())
                .map_err(|error| cannot("write", path, error).into())
        })
    }

    /// Clears up after killed runs. A stored file may be a link into another folder.
    fn sweep(&self, stored: &[PathBuf]) {
        let targets = stored.iter().filter_map(|path| disk::target(path).ok());
        let folders = targets.map(|target| disk::folder_of(&target).to_owned());
        let folders: BTreeSet<PathBuf> = folders.chain([self.dir.join("golden")]).collect();
        folders.iter().for_each(|folder| disk::sweep(folder));
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn read_stored(path: &Path) -> Outcome<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(text_of(bytes))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(cannot("read", path, error).into()),
    }
}
