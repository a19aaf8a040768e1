"""The ledger: all SQL, its typed rows, its migrations and its backups. Other packages reach it through `Ledger`."""
