//! Several causes as one diagnosis.

use truearc_log::Row;
use truearc_measure::findings::Diagnosis;

/// The first of `causes` with the others under it, all covering the first `reach` of `rows`.
pub(crate) fn joined(causes: Vec<Diagnosis>, rows: &[Row], reach: usize) -> Option<Diagnosis> {
    let lines = [rows[0].line, rows[reach.clamp(1, rows.len()) - 1].line];
    let unexplained = rows.get(reach).map(|next| [next.line, rows[rows.len() - 1].line]);
    let mut causes = causes.into_iter().map(|cause| Diagnosis { lines, unexplained, ..cause });
    Some(Diagnosis { also: Vec::new(), ..causes.next()? })
        .map(|first| Diagnosis { also: causes.collect(), ..first })
}
