"""Which columns are latitude and longitude, going by their names."""

import re
from collections.abc import Hashable, Sequence

_SURE = r"\blat\b|latitud(?!inal)", r"\b(lon|lng|long)\b|longitud(?!inal)"
# Patterns for latitude and for longitude, the surest first, on names as `_words` spells them.
_SPELLINGS = (
    (r"^lat(itude)?$", r"^(lon|lng|long|longitude)$"),
    (r"\blat\b|latitud", r"\b(lon|lng|long)\b|longitud"),
    (r"^y$", r"^x$"),
    (r"\by(coord\w*)?\b", r"\bx(coord\w*)?\b"),
    (r"lat\b", r"(lon|lng|long)\b"),
)


def latitude_first(names: Sequence[Hashable]) -> list[int] | None:
    """The positions of latitude and of longitude, or None if the names do not say.

    X is longitude and Y latitude. Of only two columns, one telling name is enough.

    >>> latitude_first(["fare", "pickupLng", "pickupLat"])
    [2, 1]
    """
    words = [_words(str(name)) for name in names]
    for patterns in _SPELLINGS:
        latitudes, longitudes = (
            {at for at, name in enumerate(words) if re.search(pattern, name)}
            for pattern in patterns
        )
        # A name such as `lat_long` tells neither.
        latitudes, longitudes = latitudes - longitudes, longitudes - latitudes
        if len(words) == 2 and len(latitudes | longitudes) == 1:
            return [0, 1] if 0 in latitudes or 1 in longitudes else [1, 0]
        if latitudes and longitudes:
            return [*latitudes, *longitudes] if len(latitudes | longitudes) == 2 else None
    return None


def are_latitude_and_longitude(names: Sequence[Hashable]) -> bool:
    """Whether these are two names that leave no doubt. X and Y may lie on any plane.

    >>> are_latitude_and_longitude(["Lng", "Lat"]), are_latitude_and_longitude(["flat", "long"])
    (True, False)
    """
    if len(names) != 2 or not (positions := latitude_first(names)):
        return False
    return all(re.search(_SURE[axis], _words(str(names[at]))) for axis, at in enumerate(positions))


def _words(name: str) -> str:
    """Both `GPSLat1` and `gps_lat` become `gps lat`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return re.sub(r"[\W\d_]+", " ", parted).strip().lower()
