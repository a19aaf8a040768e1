"""The figures and lists behind the dashboard, from the ledger alone, and the lead's changes to many documents."""
