from pathlib import Path

from wristscan.thermal import features, quality


def test_the_manual_quotes_the_limits_that_the_checks_use():
    page = (Path(__file__).parents[2] / "docs" / "measurement.md").read_text(encoding="utf-8")
    for limit in (
        f"Under {quality.ENOUGH_FRAMES} usable frames",
        f"wider than {quality.MAX_EDGE_BLUR_PX:g} px",
        f"Under {features.WARMEST_CELLS} cells",
        f"cells of {features.CELL_PX} × {features.CELL_PX} pixels",
        f"over {quality.MAX_SCALE_RATIO:g} times",
        f"below {quality.COLDEST_SKIN_C:g} °C",
        f"over {quality.ICED_DIFFERENCE_C:g} °C colder",
        f"above {quality.WARMEST_SKIN_C:g} °C",
    ):
        assert limit in page
