"""What the API returns. Each is plain data, and is exactly what `--json` prints."""

from journal.shapes.auditing import (
    Basis,
    Cause,
    Chances,
    DiceTest,
    Explanation,
    Fairness,
    Fate,
    Judgement,
    Luck,
    Odds,
    Prospects,
    Suspicion,
    Verdict,
    Worth,
)
from journal.shapes.reading import (
    About,
    Bonus,
    BookShown,
    BoutRow,
    Card,
    Condition,
    DeedState,
    Due,
    EndedBy,
    EnteredBy,
    Exported,
    Happening,
    Illness,
    Injury,
    Line,
    Logged,
    Origin,
    Result,
    Roll,
    Scene,
    SessionRow,
    Status,
    Tone,
)
from journal.shapes.writing import Change, Preview, Progress, Prompter, Report, Shift

__all__ = [
    "About", "Basis", "Bonus", "BookShown", "BoutRow", "Card", "Cause", "Chances", "Change",
    "Condition", "DeedState", "DiceTest", "Due", "EndedBy", "EnteredBy", "Explanation", "Exported",
    "Fairness", "Fate", "Happening", "Illness", "Injury", "Judgement", "Line", "Logged", "Luck",
    "Odds", "Origin", "Preview", "Progress", "Prompter", "Prospects", "Report",
    "Result", "Roll", "Scene", "SessionRow", "Shift", "Status", "Suspicion", "Tone", "Verdict",
    "Worth",
]  # fmt: skip
