"""The GM's views of the past, and of the road ahead."""

from starlette.responses import Response

from journal.api import Refused
from journal.commands.catalogue import every_command
from journal.web.forms import READ_FILES, Fields
from journal.web.site import Site
from projections.wording import audits

_CHART_DAYS = 90


def chart(site: Site, fields: Fields) -> Response:
    campaign = site.campaign
    about, today = campaign.about(), campaign.status()["day"]
    until = _number(fields, "until", today)
    drawn = campaign.chart(last=_CHART_DAYS, day=until, link=f"{site.gm_root}day?n=")
    earlier = until - _CHART_DAYS if until - _CHART_DAYS >= about["first_day"] else None
    later = min(today, until + _CHART_DAYS) if until < today else None
    words = fields.get("q", "").strip()
    return site.page(
        "past",
        about=about,
        chart=drawn,
        today=today,
        earlier=earlier,
        later=later,
        sessions=campaign.sessions(),
        words=words,
        found=campaign.search(words)[-200:] if words else [],
    )


def day(site: Site, fields: Fields) -> Response:
    campaign = site.campaign
    about, today = campaign.about(), campaign.status()["day"]
    number = _number(fields, "n", today)
    deeds = [c.kind for c in every_command() if c.kind not in READ_FILES and "on" in c.takes]
    return site.page(
        "day",
        about=about,
        status=campaign.status(day=number),
        scenes=campaign.replay(days=number),
        today=today,
        deeds=sorted(deeds),
        lapsed=[row for row in campaign.log(deeds=True, days=number) if row["state"] != "standing"],
    )


def replay(site: Site, fields: Fields) -> Response:
    campaign, session, as_played = (
        site.campaign,
        _number(fields, "session", 1),
        "as-played" in fields,
    )
    about, scenes = campaign.about(), campaign.replay(session=session, as_played=as_played)
    at = max(0, min(_number(fields, "at", 0), len(scenes) - 1))
    return site.page(
        "replay", about=about, scenes=scenes, at=at, session=session, as_played=as_played
    )


def roll(site: Site, fields: Fields) -> Response:
    about, explained = site.campaign.about(), site.campaign.explain(fields.get("id", ""))
    return _document(site, about, audits.of_roll(explained), roll=explained)


def why(site: Site, fields: Fields) -> Response:
    return _document(
        site, site.campaign.about(), audits.of_fate(site.campaign.why(fields.get("who", "")))
    )


def audit(site: Site, _: Fields) -> Response:
    return _document(site, site.campaign.about(), audits.of_suspicions(site.campaign.audit()))


def change(site: Site, fields: Fields) -> Response:
    campaign, id = site.campaign, _number(fields, "id", 0)
    about = campaign.about()
    for row in campaign.log(deeds=True, days=_number(fields, "day", 0)):
        if row["id"] == id:
            return site.page("change", about=about, deed=row)
    raise Refused("That deed is no longer in play.", "Choose it again from its day.")


def odds(site: Site, fields: Fields) -> Response:
    campaign, camp = site.campaign, fields.getlist("camp")
    about, status = campaign.about(), campaign.status()
    legs = [
        (where, days)
        for where, days in zip(fields.getlist("where"), fields.getlist("days"), strict=False)
        if where and days
    ]
    legs = legs or [(status["miasma"], "7")]
    ahead = refusal = None
    try:
        route = ",".join(f"{where}:{days}" for where, days in legs)
        ahead = campaign.odds(route=route, camp=camp) if fields else None
    except Refused as error:
        refusal = error
    return site.page(
        "odds",
        400 if refusal else 200,
        about=about,
        status=status,
        legs=[*legs, ("", ""), ("", "")],
        camp=camp,
        ahead=ahead,
        refusal=refusal,
        places=campaign.choices()["where"],
    )


def chronicle(site: Site, fields: Fields) -> Response:
    """The players' copy, unless the GM's is asked for."""
    as_html, secrets = fields.get("format") != "md", "secrets" in fields
    content = site.campaign.export("html" if as_html else "md", players=not secrets)["content"]
    name = f"chronicle{'-gm' * secrets}.{'html' if as_html else 'md'}"
    kind = "text/html" if as_html else "text/markdown"
    return Response(
        content, media_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )


def _document(
    site: Site, about: object, document: audits.Document, roll: object = None
) -> Response:
    return site.page(
        "document", about=about, document=document, markdown=audits.as_markdown(document), roll=roll
    )


def _number(fields: Fields, name: str, default: int) -> int:
    given = fields.get(name, "")
    return int(given) if given.isascii() and given.isdigit() and len(given) < 12 else default
