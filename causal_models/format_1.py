"""Reads a manifest of model format 1, by writing out what that format left unsaid. Nothing here may change."""

from typing import Any

from causal_models.decisions import evidence, platt

_LABELS = {
    "modality": "actual forecast hypothetical negated",
    "role": "drives offsets",
    "direction": "up down none",
    "metric": "revenue profit margin cost cash_debt volume share_price market_price rates economy tax action other",
    "drivers": "demand pricing costs currency rates commodities deals operations supply tax regulation geopolitics "
    "economy disaster competition results financing accounting other",
}
# By the checksum of the encoder's weights, which is all that the format kept.
_REVISIONS = {
    "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "d24c30ec641e40087eed68adf958afe2dab0432790ec3ffa88b31ce773ae33eb": "8e2f239c5f8a2c0f253781ca60135db913e5c80c",
    "340ac08b74eef0d7bdec2d7981a6a3d4249bf0e6aab60634b72ad02c2b8023a9": "8949b909ec900327062f0ebf497f51aef5e6f0c8",
}


def upgraded(manifest: dict[str, Any]) -> dict[str, Any]:
    networks = {
        name: {key: value for key, value in shape.items() if key != "linear_head"}
        | {
            "revision": _REVISIONS.get(manifest["base_checksums"].get(shape["base"])),
            "gate_pooling": "mean",
            "labels": {attribute: values.split() for attribute, values in _LABELS.items()},
        }
        for name, shape in manifest["networks"].items()
    }
    # Its calibration ignored the spans' score, and its thresholds applied before calibration.
    decisions = manifest["decisions"]
    calibration = {kind: [slope, 0.0, shift] for kind, (slope, shift) in decisions["calibration"].items()}
    thresholds = decisions["thresholds"] | {
        kind: platt(weights, evidence(decisions["thresholds"].get(kind, 0.5), 1.0))
        for kind, weights in calibration.items()
    }
    decisions = decisions | {"calibration": calibration, "thresholds": thresholds}
    return manifest | {"format": 2, "networks": networks, "decisions": decisions}
