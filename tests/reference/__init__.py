"""Independent solvers, which compute the reference values in tests/data.

Their worth is that they share no code with truearc: never call it from here, or port its logic.

`cases` says which solver makes which file: `motion` and `world` solve scenarios, `special`
evaluates Ei and its kin, and `digits` gives long decimals. `./regenerate` runs them.
"""
