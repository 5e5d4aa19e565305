"""A module for each study. Its `study(lab)` plays the games and returns the page."""

from reports.studies import (
    bombs,
    gentler_dem_la,
    house_rules,
    ladder,
    new_orleans,
    odds,
    own_error,
    presets,
    tips,
)

STUDIES = {
    "ladder": ladder.study,
    "tips": tips.study,
    "house-rules": house_rules.study,
    "gentler-dem-la": gentler_dem_la.study,
    "own-error": own_error.study,
    "presets": presets.study,
    "bombs": bombs.study,
    "odds": odds.study,
    "new-orleans": new_orleans.study,
}
