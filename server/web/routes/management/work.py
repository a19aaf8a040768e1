"""Who did what in a period, as a page and as a table to pay from. An annotator sees only their own figures."""

from datetime import date, timedelta
from io import BytesIO

from flask import Blueprint, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.project import Collection
from server.team import work
from server.team.work import Period, Work
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.guard import collection_or_404, current_account, visible_collections

blueprint = Blueprint("work", __name__)
add_to_menu(blueprint, MenuItem(Message("Who did what"), 15, "project"))

_YEARS = range(1971, 9999)


@blueprint.get("/work")
def page() -> ResponseReturnValue:
    period, today = _period(), date.today()
    end_of_last_month = today.replace(day=1) - timedelta(days=1)
    shortcuts = [
        (Message("All time"), Period()),
        (Message("This week"), Period(today - timedelta(days=today.weekday()), today)),
        (Message("This month"), Period(today.replace(day=1), today)),
        (Message("Last month"), Period(end_of_last_month.replace(day=1), end_of_last_month)),
    ]
    return render_template(
        "management/work.html",
        people=_people(period),
        period=period,
        shortcuts=shortcuts,
        collections=visible_collections(),
        paces={each.name: work.pace(each) for each in _collections()},
        break_minutes=work.LONGEST_GAP // 60,
        pace_days=work.PACE_DAYS,
    )


@blueprint.get("/work.csv")
def download() -> ResponseReturnValue:
    period = _period()
    name = "_".join(["work", *(str(day) for day in period if day)])
    content = BytesIO(work.as_csv(_people(period), period).encode())
    return send_file(content, "text/csv", as_attachment=True, download_name=f"{name}.csv")


def _people(period: Period) -> dict[str, Work]:
    account = current_account()
    return work.work_by_person(_collections(), period, None if account.role == "lead" else account.name)


def _collections() -> list[Collection]:
    chosen = request.args.get("collection")
    return [collection_or_404(chosen)] if chosen else visible_collections()


def _period() -> Period:
    """The two days may come in either order."""
    days = _day("from"), _day("to")
    return Period(*sorted(filter(None, days))) if all(days) else Period(*days)


def _day(key: str) -> date | None:
    day = request.args.get(key, type=date.fromisoformat)
    if request.args.get(key) and not (day and day.year in _YEARS):
        abort(400, Message("“%(text)s” is no date. Write it as 2026-01-31.", text=request.args[key][:40]))
    return day
