use super::{pair::Pair, search::Account};
pub fn dump(pair: &Pair, accounts: &[Account], scripted: bool) {
    eprintln!(
        "rates {:?} stepped {} scripted {scripted} delays {:.3?}",
        pair.rates,
        pair.is_stepped(),
        pair.delays
    );
    for t in &pair.tracks {
        for s in 0..2 {
            eprintln!(
                "{:?} log{s} pow {} bits {:.0} whole {}",
                t.coordinate,
                t.channels[s].series.move_power,
                t.channels[s].bits(),
                t.channels[s].series.is_whole
            );
            let mut n = 0;
            for g in &t.channels[s].segments {
                let f = &g.fit;
                if !g.moves || g.is_brief() {
                    continue;
                }
                let Some(p) = t.pieces[s].get(n) else { break };
                eprintln!(
                    "  {n:2} {:.3}-{:.3} n{:<3} {:?}{} v {:.4}±{:.2} a {:.4}±{:.2} k {:.3}±{:.2} K {:.2} J {:.1} L {:.3}/{:.3} res {:.1}",
                    g.start,
                    g.end,
                    g.frames(),
                    f.law,
                    if p.is_launch { "!" } else { "" },
                    f.speed.value,
                    f.speed.deviation,
                    f.push.value,
                    f.push.deviation,
                    f.loss.value * pair.rates[s],
                    f.loss.deviation * pair.rates[s],
                    f.stiffness.value,
                    f.jerk.value,
                    f.lift.value,
                    f.fade.value,
                    f.residual / f.floor
                );
                n += 1;
            }
        }
    }
    for (n, a) in accounts.iter().enumerate().filter(|(n, a)| *n < 4 || a.edits.is_empty()) {
        eprintln!(
            "{:.1} {:?}",
            a.bits,
            a.edits.iter().map(|e| (e.edit, e.track)).collect::<Vec<_>>()
        );
        if n == 0 || a.edits.is_empty() {
            for m in &a.matches {
                eprintln!(
                    "     t{} {:?} {}",
                    m.track,
                    m.places,
                    m.relations
                        .iter()
                        .map(|r| format!(
                            "{:?}{} {:.1} z{:.1}",
                            r.constant,
                            r.edit.map_or(String::new(), |e| format!("<{e:?}>")),
                            r.saving,
                            r.deviations
                        ))
                        .collect::<Vec<_>>()
                        .join(", ")
                );
            }
        }
    }
}
