//! Replaces a measured number by a known one, if the replay bears it out.

use truearc_message::digits::rounded;
use truearc_model::vector::{dot, length};

use super::evidence::Evidence;
use super::game::Game;
use super::knob::{Fault, Knob, Reading};
use super::readings::readings;
use super::search::{Account, TRIAL_ROWS};
use super::style::{FACTORS, Habits};

impl Evidence<'_> {
    /// The loop with a measured number replaced by each known one that it may be.
    pub fn read_as(&self, game: &Game, at: usize) -> Vec<Game> {
        let fault = &game.faults[at];
        let is_near = |value: f64| {
            (value - fault.values[0]).abs() <= 0.1 * value.abs() + 3.0 * fault.uncertainty
        };
        let known = readings(self, fault).into_iter().filter(|_| fault.reading.is_none());
        let with = |(value, reading)| {
            let mut game = game.clone();
            (game.faults[at].values[0], game.faults[at].reading) = (value, Some(reading));
            game
        };
        // A push that ends within one frame, or never shows, gives only a bound on its number.
        known.filter(|(value, reading)| is_near(*value) || reading.is_extreme()).map(with).collect()
    }

    /// A jump's speed is measured with the gravity of its first frame in it, or half or none of that,
    /// and one frame's length is known only to the digits of two times.
    fn read_as_jump(&self, fault: &Fault) -> Option<Reading> {
        let speed = self
            .term(fault.knob)
            .filter(|_| matches!(fault.knob, Knob::Jump(_) | Knob::Launch(_)))?
            .size;
        let lost = length(self.case.scenario.table.gravity.values) / self.hz / speed;
        let within = |value: f64| {
            (fault.uncertainty + 4.0 * self.case.log.time_error * self.hz * value).min(0.01 * value)
        };
        let is_it = |&(value, _): &(f64, Reading)| {
            [0.0, 1.0, -1.0, 0.5, -0.5]
                .iter()
                .any(|frames| (fault.values[0] - value - frames * lost).abs() <= within(value))
        };
        Some(readings(self, fault).into_iter().find(is_it)?.1)
    }

    /// Gravity before the drag and a little less after it give the same log. People type round
    /// numbers, so the order with the rounder gravity is taken.
    fn with_roundest_gravity(&self, account: &Account, at: usize, rows: usize) -> Game {
        let Account { game, reach, .. } = account;
        let with =
            |stepping| Game { style: Habits { stepping, ..game.style.clone() }, ..game.clone() };
        let others =
            self.steppings(&game.faults).into_iter().filter_map(|it| self.fit(&with(it), rows));
        let digits = |game: &Game| {
            let (fault, size) = (&game.faults[at], length(self.case.scenario.table.gravity.values));
            let of =
                |unit: f64| rounded(fault.values[0] * unit, (fault.uncertainty + 1e-6) * unit).1;
            of(1.0).min(of(size))
        };
        let mut games: Vec<Game> = std::iter::once(game.clone()).chain(others).collect();
        games.sort_by_key(digits);
        games.into_iter().find(|game| self.reach(game, *reach) == *reach).unwrap_or(game.clone())
    }

    /// Gravity and the starting speed, both scaled alike, give the positions of a scaled move.
    fn as_one_move(&self, Account { game, reach, departure }: &Account) -> Option<Game> {
        let [gravity, launch] = [Knob::Gravity, Knob::Launch(None)];
        let ratio = game.fault(|it| it == gravity).and(game.fault(|it| it == launch))?.values[0];
        let mut game = game.clone();
        game.faults.retain(|it| it.knob != gravity && it.knob != launch);
        game.faults.push(Knob::Move.at(ratio));
        self.fit(&game, *reach.min(&(departure + TRIAL_ROWS)))
            .filter(|game| self.reach(game, *reach) == *reach)
    }

    /// Replaces each measured number by the first known one that reproduces as much.
    pub fn named(&self, mut account: Account) -> Account {
        let rows = account.reach.min(account.departure + 4 * TRIAL_ROWS);
        let refitted = self
            .fit(&account.game, rows)
            .filter(|game| self.reach(game, account.reach) == account.reach);
        account.game = refitted.unwrap_or(account.game);
        for at in 0..account.game.faults.len() {
            // A push along gravity is a gravity of another size.
            if let (Knob::Push, [_, push @ ..]) =
                (account.game.faults[at].knob, account.game.faults[at].values)
            {
                let (mut game, gravity) =
                    (account.game.clone(), self.case.scenario.table.gravity.values);
                game.faults[at] =
                    Knob::Gravity.at(1.0 + dot(push, gravity) / dot(gravity, gravity));
                let game = self
                    .fit(&game, rows)
                    .filter(|game| self.reach(game, account.reach) == account.reach);
                account.game = game.unwrap_or(account.game);
            }
            let holds = |game: Game| {
                // The order of a frame's operations may have stood in for a part of the number.
                let own = &game.style;
                let steppings =
                    || std::iter::once(own.stepping).chain(self.steppings(&game.faults));
                let orders =
                    [own.gravity_first, false].into_iter().take(1 + usize::from(own.gravity_first));
                let spins = self.case.scenario.angular_drag() > 0.0;
                let others = FACTORS.into_iter().filter(|&it| spins && it != own.lerp);
                let lerps = std::iter::once(own.lerp).chain(others);
                let mut games = orders
                    .flat_map(|first| steppings().map(move |it| (it, first)))
                    .flat_map(|(it, first)| lerps.clone().map(move |lerp| (it, first, lerp)))
                    .map(|(stepping, gravity_first, lerp)| {
                        let style = Habits { stepping, gravity_first, lerp, ..own.clone() };
                        let game = Game { style, ..game.clone() };
                        if self.reach(&game, rows) == rows {
                            game
                        } else {
                            self.fit(&game, rows).unwrap_or(game)
                        }
                    });
                games.find(|game| self.reach(game, account.reach) == account.reach)
            };
            if let Some(game) = self.read_as(&account.game, at).into_iter().find_map(holds) {
                account.game = game;
            } else if account.game.faults[at].knob == Knob::Gravity {
                account.game = self.with_roundest_gravity(&account, at, rows);
            } else if account.game.faults[at].reading.is_none() {
                account.game.faults[at].reading = self.read_as_jump(&account.game.faults[at]);
            }
        }
        match self.as_one_move(&account) {
            Some(game) => self.named(Account { game, ..account }),
            None => account,
        }
    }
}
