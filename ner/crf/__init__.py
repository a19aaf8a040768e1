"""A linear-chain CRF that learns while annotators work. `language` says how a language plugs into it."""
