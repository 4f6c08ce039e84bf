"""The one place where the API loads lazily: `lazy.view` imports that module when it is first used.

Each module stands here twice, once for the type checker and once for the loader.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from journal.files import rulebooks as rulebooks
    from journal.play import ahead as ahead
    from journal.play import founding as founding
    from journal.store import jsonl as jsonl
    from journal.store import migrations as migrations
    from projections import cards as cards
    from projections import choices as choices
    from projections import listings as listings
    from projections import logs as logs
    from projections import news as news
    from projections import preview as preview
    from projections import projector as projector
    from projections import rolls_ahead as rolls_ahead
    from projections import view as view
    from projections.audit import fate as fate
    from projections.audit import questions as questions
    from projections.audit import verify as verify
    from projections.chronicle import pages as pages
    from projections.exports import chronicle as chronicle
    from projections.exports import record as record
    from projections.exports import writing as exports
    from projections.odds import chances as chances
    from projections.odds import routes as routes
    from projections.receipts import drafting as drafting
    from projections.wording import rulebooks as rulebook_wording

_MODULES = {
    "rulebooks": "journal.files.rulebooks",
    "ahead": "journal.play.ahead",
    "founding": "journal.play.founding",
    "jsonl": "journal.store.jsonl",
    "migrations": "journal.store.migrations",
    "cards": "projections.cards",
    "choices": "projections.choices",
    "listings": "projections.listings",
    "logs": "projections.logs",
    "news": "projections.news",
    "rolls_ahead": "projections.rolls_ahead",
    "preview": "projections.preview",
    "projector": "projections.projector",
    "view": "projections.view",
    "fate": "projections.audit.fate",
    "questions": "projections.audit.questions",
    "verify": "projections.audit.verify",
    "chronicle": "projections.exports.chronicle",
    "pages": "projections.chronicle.pages",
    "record": "projections.exports.record",
    "exports": "projections.exports.writing",
    "chances": "projections.odds.chances",
    "routes": "projections.odds.routes",
    "drafting": "projections.receipts.drafting",
    "rulebook_wording": "projections.wording.rulebooks",
}

__all__ = ["exports", "rulebook_wording"]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(name)
        return import_module(_MODULES[name])
