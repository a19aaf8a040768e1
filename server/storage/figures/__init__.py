"""The queries behind the team's figures, and the likely mistakes."""
