"""How each network is trained."""

from dataclasses import dataclass, replace

from causal_models.architecture import Architecture
from causal_models.training.phases import Phase, Share

ROBERTA = "FacebookAI/roberta-base"
ALL = Share(1, 1)


@dataclass(frozen=True, slots=True)
class NetworkRecipe:
    architecture: Architecture
    phases: tuple[Phase, ...]


_TAGGING = {
    "stated": Share(1, 0.4),
    "passages": Share(0.7, 0.015),
    "windows": Share(0.2, 0.025),
    "copa": Share(0.05, 0),
}
# Causes with no tell-tale word are rare in "stated", whose sentences were mostly picked by one.
_SUBTLE_TAGGING = _TAGGING | {"stated": Share(0.6, 0.25), "subtle": Share(1.5, 0.15)}
_CLASSIFYING = {
    "cnc": ALL,
    "stated": Share(0.3, 0.2),
    "subtle": Share(0.4, 0.06),
    "passages": Share(0.6, 0.1),
    "sentences": Share(0.4, 0.04),
}
_MORE_PASSAGES = _CLASSIFYING | {"stated": Share(0.1, 0.1), "subtle": Share(0.1, 0.02), "passages": Share(0.8, 0.2)}
_EVERY_HEAD = _TAGGING | {"sentences": Share(0.5, 0.04), "cnc": Share(0.15, 0.15)}
_MORE_SPANS = {"passages": Share(1.3, 0.04), "windows": Share(0.35, 0.07), "cnc": Share(0.3, 0.3)}
_MOSTLY_STATED = {
    "stated": Share(0.7, 0.22),
    "subtle": Share(1.3, 0.22),
    "passages": Share(0.5, 0.012),
    "windows": Share(0.15, 0.025),
    "sentences": Share(0.25, 0.015),
    "cnc": Share(0.12, 0.12),
}

# The last phase of `fast`, without a teacher and with one.
FINISHING = Phase(mix=_MOSTLY_STATED, epochs=3, rate=1.1e-4, head_rate=5e-4)
DISTILLING = replace(FINISHING, mix=_MOSTLY_STATED | {"taught": Share(1, 0.6)})


def _adapted_tagger(base: str, rank: int, *phases: Phase) -> NetworkRecipe:
    return NetworkRecipe(Architecture(base=base, lora_rank=rank), phases)


def patel_ablation(supcon_epochs: int = 5) -> dict[str, NetworkRecipe]:
    """By default the paper's settings. Plain fine-tuning may take as many epochs as the other two's phases together."""
    supcon = Phase(mix={"cnc": ALL}, epochs=supcon_epochs, rate=5e-5, batch_size=128, supcon_temperature=0.07)
    tuning = Phase(mix={"cnc": ALL}, epochs=3, rate=2e-5, head_rate=2e-5, stop_early=True)
    shape = Architecture(base=ROBERTA, tagger=False)
    return {
        "patel-plain": NetworkRecipe(shape, (replace(tuning, epochs=supcon.epochs + tuning.epochs),)),
        "patel-frozen": NetworkRecipe(shape, (supcon, replace(tuning, frozen_encoder=True, head_rate=1e-3))),
        "patel-supcon": NetworkRecipe(shape, (supcon, tuning)),
    }


def _davletov(base: str, *, count_sentences: bool) -> NetworkRecipe:
    phase = Phase(mix={"passages": Share(1, 0), "copa": ALL}, epochs=15, rate=1e-5, head_rate=1e-4)
    return NetworkRecipe(Architecture(base=base, count_sentences=count_sentences), (phase,))


NETWORKS = {
    "classifier": NetworkRecipe(
        Architecture(base=ROBERTA, lora_rank=4, tagger=False),
        (
            Phase(
                mix={"cnc": Share(0.4, 0.4), "stated": Share(0.12, 0.1), "passages": Share(0.2, 0.025)},
                epochs=1,
                rate=4e-4,
                batch_size=32,
                supcon_temperature=0.07,
            ),
            Phase(mix=_CLASSIFYING, epochs=2, rate=4e-4),
            Phase(mix=_MORE_PASSAGES, epochs=1, rate=2.5e-4, head_rate=5e-4),
        ),
    ),
    "roberta": _adapted_tagger(
        ROBERTA, 16, Phase(mix=_TAGGING, epochs=4, rate=6e-4), Phase(mix=_SUBTLE_TAGGING, epochs=1, rate=3e-4)
    ),
    "albert": _adapted_tagger(
        "albert/albert-base-v2", 64, Phase(mix=_TAGGING | {"subtle": Share(0.75, 0.08)}, epochs=3, rate=3e-4)
    ),
    "modernbert": _adapted_tagger("answerdotai/ModernBERT-base", 6, Phase(mix=_TAGGING, epochs=4, rate=6e-4)),
    "small": NetworkRecipe(
        Architecture(base="intfloat/e5-small-v2", gate_layer=3),
        (Phase(mix=_EVERY_HEAD, epochs=4, rate=1.5e-4), Phase(mix=_EVERY_HEAD | _MORE_SPANS, epochs=4, rate=1.3e-4)),
    ),
    **patel_ablation(),
    "davletov-albert": _davletov("albert/albert-xxlarge-v2", count_sentences=False),
    "davletov-albert-counting": _davletov("albert/albert-xxlarge-v2", count_sentences=True),
    "davletov-xlnet": _davletov("xlnet/xlnet-base-cased", count_sentences=True),
}
