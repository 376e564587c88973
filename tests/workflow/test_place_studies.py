"""Places, groups, times and weights through the command."""

import numpy as np
import pandas as pd
from running import densweep, written_at

from densweep import analyze


def test_the_command_writes_what_analyze_does_and_keeps_its_cells(tmp_path):
    rng = np.random.default_rng(0)
    stop = np.arange(240) // 20
    lat, lon = (rng.uniform(60, 60.1, (12, 2))[stop] + rng.normal(0, 1e-4, (240, 2))).T
    times = pd.date_range("2026-03-01", periods=240, freq="min", tz="UTC")
    frame = pd.DataFrame({"lat": lat, "lon": lon, "van": stop % 2, "at": times, "n": stop % 3 + 1})
    frame.to_csv(source := tmp_path / "fixes.csv", index=False)
    options = {"min_pts": "5", "by": "van", "time": "at", "window": "10min", "weight": "n"}
    command = [
        "run",
        source,
        "-o",
        "out",
        *(f"--{k.replace('_', '-')}={v}" for k, v in options.items()),
    ]

    assert "12 clusters by DBSCAN at eps 100 m" in densweep(tmp_path, *command, "--eps=100m").stdout
    out, saved = tmp_path / "out", analyze(source, eps="100m", **options).save(tmp_path / "saved")
    for name in "labels.csv", "clusters.csv", "clusters.geojson", "summary.json", "sweep.csv":
        assert (out / name).read_bytes() == (saved / name).read_bytes()

    cells = written_at(out, "cells/**/*.npy")
    densweep(tmp_path, *command, "--eps=100m,0.2km")
    assert cells.items() < written_at(out, "cells/**/*.npy").items()
