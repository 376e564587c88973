"""The explorer's heat maps, and what it says of each cell."""

import math
from typing import Any

from densweep.report import wording
from densweep.report.page.findings import why_untested
from densweep.study.results import Bands, Setting, Summary, SweepRow

_PALEST, _DARKEST = (247, 250, 252), (38, 62, 92)
_DARK_FROM = 0.68  # the share at which white text is the more legible


def heat_maps(sweep: list[SweepRow], rows: int) -> dict[str, dict[int, list[Any]]]:
    """By variant and MinPts, the cells in the order of eps."""
    maps: dict[str, dict[int, list[Any]]] = {}
    for cell in sweep:
        look = look_of(cell["noise"] / rows)
        maps.setdefault(cell["variant"], {}).setdefault(cell["min_pts"], []).append(cell | look)
    return maps


def look_of(share: float) -> dict[str, Any]:
    mixed = (pale + share * (dark - pale) for pale, dark in zip(_PALEST, _DARKEST, strict=True))
    shade = "#" + bytes(map(round, mixed)).hex()
    return {"share": share, "shade": shade, "is_dark": share >= _DARK_FROM}


def annotated(cells: list[Setting], summary: Summary, bands: list[Bands]) -> list[dict[str, Any]]:
    """The explorer's cells with their words. eps becomes text, as it is spelt in paths."""
    band_at = {(band["eps"], band["min_pts"]): band for band in bands}
    return [
        {
            **cell,
            "eps": str(cell["eps"]),
            "title": wording.setting(cell),
            "standing": standing(cell, summary),
            **_against_shuffles(band_at.get(_key(cell)), summary),
        }
        for cell in cells
    ]


def standing(cell: Setting, summary: Summary) -> str:
    """Whether the study singles the cell out."""
    notes = [f"{each['kind']} alternative" for each in summary["alternatives"] if is_at(cell, each)]
    if is_at(cell, summary["recommended"]):
        notes.append("recommended")
    if is_at(cell, summary["labelled"]):
        notes.append("used for labels.csv")
    return ", ".join(notes)


def _against_shuffles(band: Bands | None, summary: Summary) -> dict[str, Any]:
    test = summary["dependence"]
    if band is None:
        reason = why_untested(test) if test["reason"] else "this setting is outside the grid"
        return {"bands": [], "band_note": f"There is no range to compare with: {reason}."}
    note = f"The bar spans the central 95% of {wording.count(test['replicates'], 'shuffled table')}"
    note += ", and ◆ is the real rows. It does not allow for the number of settings tried."
    if band["rows"] < summary["rows"]["used"]:
        note += " A sample is sparser than the table"
        is_blind = band["noise_observed"] == band["noise_low"] == band["rows"]
        note += (
            ": here it is all noise, and tells nothing." if is_blind else ", so its counts differ."
        )
    nouns = {"clusters": "cluster", "noise": "noise row"}
    return {"bands": [_band(band, *noun) for noun in nouns.items()], "band_note": note}


def _band(band: Bands, name: str, noun: str) -> dict[str, Any]:
    observed, low, high = (band[f"{name}_{key}"] for key in ("observed", "low", "high"))
    place = "below" if observed < low else "above" if observed > high else "within"
    # The limits are quantiles. Rounded inwards, they enclose the same whole numbers.
    first, last = math.ceil(low), math.floor(high)
    limits = f"{first:,} to {last:,}" if first < last else f"{first:,}"
    limits = limits if first <= last else f"{low:,.2f} to {high:,.2f}"
    text = f"{wording.count(int(observed), noun)}: {place} the shuffled range ({limits})"
    return {"observed": observed, "low": low, "high": high, "text": text}


def _key(cell: Setting) -> tuple[float, int]:
    return cell["eps"], cell["min_pts"]


def is_at(cell: Setting, other: Setting | None) -> bool:
    return other is not None and _key(cell) == _key(other)
