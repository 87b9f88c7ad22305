"""How each model is made: its networks, and the phases that train them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from causal_models.architecture import Architecture
from causal_models.evaluation.reports import TASKS
from causal_models.training.phases import Phase, Share


@dataclass(frozen=True, slots=True, kw_only=True)
class Cut:
    """A network starts as part of one of the shipped ensemble's, rather than as its base encoder."""

    member: str
    layers: tuple[int, ...]
    tokens: int


@dataclass(frozen=True, slots=True)
class NetworkRecipe:
    architecture: Architecture
    phases: tuple[Phase, ...]
    cut: Cut | None = None


@dataclass(frozen=True, slots=True)
class Recipe:
    networks: Mapping[str, NetworkRecipe]  # the first classifies; those with a tagger vote
    tasks: Sequence[str] = tuple(TASKS)  # what the finished model is scored on
    rules: Sequence[int] | None = None  # given these, nothing is chosen on dev


ALL = Share(1, 1)
OWN_SHARE = Share(3, 3)  # users' labels are few, and are the ones that they care about
TEACHERS_SHARE = Share(1, 0.6)

_ROBERTA = Architecture(base="FacebookAI/roberta-base", revision="e2da8e2f811d1448a5b465c236feacd80ffbac7b")
_ALBERT = Architecture(base="albert/albert-base-v2", revision="8e2f239c5f8a2c0f253781ca60135db913e5c80c")
_MODERNBERT = Architecture(base="answerdotai/ModernBERT-base", revision="8949b909ec900327062f0ebf497f51aef5e6f0c8")

# The classifier learns the other corpora's classes beside the tagging, and the quantified head keeps its skill.
_OTHER_HEADS = {
    "passages": Share(0.3, 0.012),
    "windows": Share(0.2, 0.025),
    "sentences": Share(0.5, 0.03),
    "cnc": Share(0.2, 0.2),
}
_HEALING = Phase(
    mix={"stated": Share(0.6, 0.25), "subtle": Share(0.7, 0.15), "open": Share(1, 0.6), **_OTHER_HEADS},
    epochs=2,
    learning_rate=5e-5,
    head_learning_rate=5e-4,
    batch_size=32,
)
FINISHING = replace(
    _HEALING,
    mix={
        "wire": Share(1.4, 1.1),
        "open": Share(0.85, 0.4),
        "stated": Share(0.45, 0.18),
        "subtle": Share(0.6, 0.1),
        "passages": Share(0.25, 0.008),
        "windows": Share(0.15, 0.02),
        "sentences": Share(0.35, 0.02),
        "cnc": Share(0.15, 0.15),
    },
    learning_rate=4e-5,
    head_learning_rate=4e-4,
)

FAST = NetworkRecipe(
    replace(_ROBERTA, gate_layer=3),
    (_HEALING, FINISHING),
    # Without these three layers, the loss on training sentences rose least.
    Cut(member="roberta", layers=(0, 1, 3, 4, 5, 7, 8, 10, 11), tokens=28_000),
)

_TAGGING = {
    "stated": Share(1, 0.4),
    "passages": Share(0.7, 0.015),
    "windows": Share(0.2, 0.025),
    "copa": Share(0.05, 0),
}
# Causes with no tell-tale word are rare in "stated", whose sentences were mostly picked by one.
_SUBTLE_TAGGING = _TAGGING | {"stated": Share(0.6, 0.25), "subtle": Share(1.5, 0.15)}
_CONTRASTING = {"cnc": Share(0.4, 0.4), "stated": Share(0.12, 0.1), "passages": Share(0.2, 0.025)}
_CLASSIFYING = {
    "cnc": ALL,
    "stated": Share(0.3, 0.2),
    "subtle": Share(0.4, 0.06),
    "passages": Share(0.6, 0.1),
    "sentences": Share(0.4, 0.04),
}
_MORE_PASSAGES = _CLASSIFYING | {"stated": Share(0.1, 0.1), "subtle": Share(0.1, 0.02), "passages": Share(0.8, 0.2)}

ENSEMBLE = {
    "classifier": NetworkRecipe(
        replace(_ROBERTA, lora_rank=4, tagger=False),
        (
            Phase(mix=_CONTRASTING, epochs=1, learning_rate=4e-4, batch_size=32, supcon_temperature=0.07),
            Phase(mix=_CLASSIFYING, epochs=2, learning_rate=4e-4),
            Phase(mix=_MORE_PASSAGES, epochs=1, learning_rate=2.5e-4, head_learning_rate=5e-4),
        ),
    ),
    "roberta": NetworkRecipe(
        replace(_ROBERTA, lora_rank=16),
        (Phase(mix=_TAGGING, epochs=4, learning_rate=6e-4), Phase(mix=_SUBTLE_TAGGING, epochs=1, learning_rate=3e-4)),
    ),
    "albert": NetworkRecipe(
        replace(_ALBERT, lora_rank=64),
        (Phase(mix=_TAGGING | {"subtle": Share(0.75, 0.08)}, epochs=3, learning_rate=3e-4),),
    ),
    "modernbert": NetworkRecipe(
        replace(_MODERNBERT, lora_rank=6), (Phase(mix=_TAGGING, epochs=4, learning_rate=6e-4),)
    ),
}


def patel_ablation(supcon_epochs: int = 5) -> dict[str, Recipe]:
    """By default the paper's settings. Plain fine-tuning may take as many epochs as the other two's phases together."""
    supcon = Phase(mix={"cnc": ALL}, epochs=supcon_epochs, learning_rate=5e-5, batch_size=128, supcon_temperature=0.07)
    tuning = Phase(mix={"cnc": ALL}, epochs=3, learning_rate=2e-5, head_learning_rate=2e-5, stop_early=True)
    setups = {
        "patel-plain": (replace(tuning, epochs=supcon.epochs + tuning.epochs),),
        "patel-frozen": (supcon, replace(tuning, frozen_encoder=True, head_learning_rate=1e-3)),
        "patel-supcon": (supcon, tuning),
    }
    shape = replace(_ROBERTA, tagger=False)
    return {name: Recipe({name: NetworkRecipe(shape, phases)}, ["cnc"], rules=[]) for name, phases in setups.items()}


def _davletov(base: str, *, count_sentences: bool) -> NetworkRecipe:
    phase = Phase(mix={"passages": Share(1, 0), "copa": ALL}, epochs=15, learning_rate=1e-5, head_learning_rate=1e-4)
    return NetworkRecipe(Architecture(base=base, count_sentences=count_sentences), (phase,))


_DAVLETOV = {
    "davletov-albert": _davletov("albert/albert-xxlarge-v2", count_sentences=False),
    "davletov-albert-counting": _davletov("albert/albert-xxlarge-v2", count_sentences=True),
    "davletov-xlnet": _davletov("xlnet/xlnet-base-cased", count_sentences=True),
}

RECIPES = {
    "fast": Recipe({"tagger": FAST}),
    "ensemble": Recipe(ENSEMBLE),
    **patel_ablation(),
    "davletov": Recipe(_DAVLETOV, ["fincausal-task2"], rules=[1, 2, 4]),
}
