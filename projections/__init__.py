"""The read side: tables, wording, the players' filter, audits, odds and exports."""
